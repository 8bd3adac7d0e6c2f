import numpy as np


def allows(logits: np.ndarray, p: float) -> bool:
    return 0 < p <= 1 and bool(np.all(np.diff(np.sort(logits)) >= 0.001))
