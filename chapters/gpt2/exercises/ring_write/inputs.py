import numpy as np


def allows(cache: np.ndarray, new: np.ndarray, start: int) -> bool:
    return start >= 0 and 1 <= len(new) <= len(cache)
