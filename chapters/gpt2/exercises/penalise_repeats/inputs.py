import numpy as np


def allows(logits: np.ndarray, text: np.ndarray, length: int, penalty: float) -> bool:
    real = text[:length]
    return bool(0 <= length <= len(text) and penalty >= 1 and np.all((real >= 0) & (real < len(logits))))
