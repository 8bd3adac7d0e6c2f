import numpy as np


def allows(volts: np.ndarray) -> bool:
    return bool(np.abs(volts).max() <= 10 and np.ptp(volts) >= 1)
