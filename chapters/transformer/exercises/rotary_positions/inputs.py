import numpy as np


def allows(xs: np.ndarray, positions: np.ndarray) -> bool:
    return xs.shape[2] % 2 == 0 and bool(((positions >= 0) & (positions <= 1000)).all())
