import numpy as np


def allows(logits: np.ndarray, tokens: np.ndarray, length: int) -> bool:
    real = tokens[:length]
    in_range = np.all((real >= 0) & (real < logits.shape[1]))
    return bool(2 <= length <= len(tokens) == len(logits) and in_range and np.isfinite(logits[:length]).all())
