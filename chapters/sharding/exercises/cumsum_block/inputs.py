import numpy as np


def allows(xs: np.ndarray, devices: int) -> bool:
    return len(xs) % devices == 0
