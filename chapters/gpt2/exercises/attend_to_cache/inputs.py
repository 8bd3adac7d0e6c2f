import numpy as np


def allows(query: np.ndarray, keys: np.ndarray, values: np.ndarray, first: int, last: int) -> bool:
    used = query, keys[first : last + 1], values[first : last + 1]
    return 0 <= first <= last < len(keys) and all(np.isfinite(each).all() for each in used)
