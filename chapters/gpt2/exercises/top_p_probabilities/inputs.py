import numpy as np


def allows(logits: np.ndarray, p: float) -> bool:
    return 0 < p <= 1 and len(np.unique(logits)) == len(logits)
