"""The inputs that the task allows."""

import numpy as np


def allows(known: np.ndarray, readings: np.ndarray) -> bool:
    return bool(known.any() and np.isfinite(readings[known]).all())
