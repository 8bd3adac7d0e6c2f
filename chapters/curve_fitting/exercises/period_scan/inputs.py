"""The inputs that the task allows."""

import numpy as np


def allows(t: np.ndarray, y: np.ndarray, periods: np.ndarray) -> bool:
    if not (np.isfinite(t).all() and np.isfinite(periods).all() and periods.min() > 0) or np.isinf(y).any():
        return False
    angles = 2 * np.pi * t[~np.isnan(y)] / periods[:, None]
    designs = np.stack([np.ones_like(angles), np.sin(angles), np.cos(angles)], axis=2)
    is_settled = angles.shape[1] >= 3 and (np.linalg.matrix_rank(designs, tol=1e-6) == 3).all()
    return bool(is_settled and periods.max() <= 2 * np.ptp(t[~np.isnan(y)]))
