import numpy as np


def allows(params: dict[str, np.ndarray], xs: np.ndarray, ys: np.ndarray) -> bool:
    """The reference's finite differences need numbers of an ordinary size."""
    return all(np.abs(each).max() < 20 for each in (*params.values(), xs, ys))
