import numpy as np


def allows(logits: np.ndarray, labels: np.ndarray, doubt: float) -> bool:
    are_classes = np.isin(labels, range(logits.shape[1])).all()
    return bool((np.abs(logits) <= 1000).all() and are_classes and 0 <= doubt <= 1)
