"""The inputs that the task allows."""

import numpy as np


def allows(multiply: np.ndarray, diagonal: np.ndarray, tol: float, max_steps: int) -> bool:
    return tol >= 0 and max_steps >= 0 and np.array_equal(diagonal, np.diag(multiply))
