import numpy as np


def allows(scores: np.ndarray, labels: np.ndarray, k: int) -> bool:
    classes = scores.shape[1]
    has_no_ties = np.diff(np.sort(scores)).all()
    return bool(has_no_ties and 1 <= k <= classes and np.isin(labels, range(classes)).all())
