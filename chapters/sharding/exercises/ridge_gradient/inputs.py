import numpy as np


def allows(xs: np.ndarray, weights: np.ndarray, devices: int) -> bool:
    return len(xs) % devices == 0 and weights.min() >= 0 and weights.max() > 0
