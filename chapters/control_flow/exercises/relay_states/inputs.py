import numpy as np


def allows(readings: np.ndarray, low: float, high: float) -> bool:
    return low < high and not np.isnan(readings).any()
