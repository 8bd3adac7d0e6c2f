import numpy as np


def allows(grid: np.ndarray, kernel: np.ndarray) -> bool:
    return bool(np.less_equal(kernel.shape, grid.shape).all())
