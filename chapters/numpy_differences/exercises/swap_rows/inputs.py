import numpy as np


def allows(matrix: np.ndarray, i: int, j: int) -> bool:
    return 0 <= i < len(matrix) and 0 <= j < len(matrix)
