import numpy as np


def allows(arrays: dict[str, np.ndarray], xs: np.ndarray, ys: np.ndarray, rate: float) -> bool:
    """The reference's finite differences need numbers of an ordinary size."""
    ordinary = all(np.abs(each).max() < 20 for each in (*arrays.values(), xs, ys))
    return ordinary and 0 <= rate < 20 and all(arrays[name].min() >= 0 for name in arrays if "var" in name)
