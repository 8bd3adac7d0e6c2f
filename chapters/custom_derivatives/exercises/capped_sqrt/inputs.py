import numpy as np


def allows(x: np.ndarray) -> bool:
    return bool((x >= 0).all())
