import numpy as np


def allows(levels: np.ndarray) -> bool:
    return not np.isnan(levels).any()
