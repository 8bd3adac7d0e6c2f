"""The inputs that the task allows."""

import numpy as np


def allows(multiply: np.ndarray, diagonal: np.ndarray) -> bool:
    return np.array_equal(diagonal, np.diag(multiply))
