import numpy as np


def allows(votes: np.ndarray, n: int) -> bool:
    return bool(((votes >= 0) & (votes < n)).all())
