import numpy as np


def allows(signal: np.ndarray) -> bool:
    return len(signal) % 2 == 0
