import numpy as np


def allows(xs: np.ndarray, devices: int) -> bool:
    return bool(np.ptp(xs, axis=0).all()) and len(xs) % devices == 0
