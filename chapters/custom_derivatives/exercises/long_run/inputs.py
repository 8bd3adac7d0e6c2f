import numpy as np


def allows(xs: np.ndarray) -> bool:
    return round(len(xs) ** (1 / 3)) ** 3 == len(xs)
