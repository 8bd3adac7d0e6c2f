import numpy as np


def allows(x: np.ndarray) -> bool:
    return not x.any() or bool(1e-15 <= np.linalg.norm(x) <= 1e15)
