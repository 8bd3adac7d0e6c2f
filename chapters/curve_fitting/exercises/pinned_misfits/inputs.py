"""The inputs that the task allows."""

import numpy as np

from ..shared import Function, has_independent_columns


def allows(residuals: Function, params: np.ndarray, index: int, values: np.ndarray) -> bool:
    starts = (np.where(np.arange(len(params)) == index, value, params) for value in values)
    is_in_range = len(params) >= 2 and 0 <= index < len(params)
    return is_in_range and all(has_independent_columns(residuals, start) for start in starts)
