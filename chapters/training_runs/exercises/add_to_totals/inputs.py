import numpy as np


def allows(logits: np.ndarray, labels: np.ndarray, real: np.ndarray) -> bool:
    rows = zip(logits[real], labels[real], strict=True)
    return all(np.isfinite(row).all() and 0 <= i < len(row) and sum(row == row.max()) == 1 for row, i in rows)
