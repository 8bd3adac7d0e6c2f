import numpy as np


def allows(signal: np.ndarray, kernel: np.ndarray) -> bool:
    return 1 <= len(kernel) <= len(signal)
