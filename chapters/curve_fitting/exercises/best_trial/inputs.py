"""The inputs that the task allows."""

import numpy as np

from ..shared import Function, has_independent_columns


def allows(residuals: Function, params: np.ndarray, dampings: np.ndarray) -> bool:
    return bool(dampings.min() >= 0) and has_independent_columns(residuals, params)
