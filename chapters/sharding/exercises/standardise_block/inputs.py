import numpy as np


def allows(xs: np.ndarray, devices: int) -> bool:
    varies = np.ptp(xs, axis=0) > 1e-5 * abs(xs).max(axis=0)  # As far as float32 can tell.
    return bool(varies.all()) and len(xs) % devices == 0
