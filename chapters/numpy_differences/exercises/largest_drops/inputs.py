import numpy as np


def allows(volumes: np.ndarray, n: int) -> bool:
    return bool((volumes > 0).all()) and n > 0
