import numpy as np


def allows(counts: np.ndarray, width: int) -> bool:
    return bool(width >= 1 and (counts >= 0).all() and counts.sum() < 2**31)
