"""The inputs that the task allows."""

import numpy as np


def allows(covariance: np.ndarray) -> bool:
    is_symmetric = np.array_equal(covariance, covariance.T)
    return bool(is_symmetric and np.linalg.eigvalsh(covariance).min() > 0)
