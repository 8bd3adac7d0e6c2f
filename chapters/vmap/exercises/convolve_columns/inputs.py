import numpy as np


def allows(signals: np.ndarray, kernels: np.ndarray) -> bool:
    return kernels.shape[1] <= len(signals)
