"""The inputs that the task allows."""

import numpy as np


def allows(features: np.ndarray, mask: np.ndarray) -> bool:
    return bool(mask.any() and np.isfinite(features[mask]).all())
