import numpy as np


def allows(signals: np.ndarray, kernel: np.ndarray) -> bool:
    return len(kernel) <= signals.shape[1]
