import numpy as np


def allows(low: float, high: float) -> bool:
    return -np.inf < low <= high < np.inf
