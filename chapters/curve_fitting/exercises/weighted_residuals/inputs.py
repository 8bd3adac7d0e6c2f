"""The inputs that the task allows."""

import numpy as np


def allows(params: np.ndarray, x: np.ndarray, y: np.ndarray, sigma: np.ndarray) -> bool:
    has_whole = not np.isnan(x + y + sigma).all()
    return (
        has_whole
        and bool(np.isfinite(params).all())
        and not (np.isinf([x, y, sigma]).any() or (sigma <= 0).any())
    )
