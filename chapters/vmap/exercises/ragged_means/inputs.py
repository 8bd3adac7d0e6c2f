import numpy as np


def allows(padded: np.ndarray, lengths: np.ndarray) -> bool:
    rows = zip(padded, lengths, strict=True)
    return all(1 <= n <= len(row) and np.isfinite(row[:n]).all() for row, n in rows)
