import numpy as np


def allows(levels: np.ndarray, readings: np.ndarray) -> bool:
    return bool(np.isfinite(levels).all() and np.isfinite(readings).any() and not np.isinf(readings).any())
