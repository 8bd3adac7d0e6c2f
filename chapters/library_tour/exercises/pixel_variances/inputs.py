import numpy as np


def allows(labels: np.ndarray, count: int) -> bool:
    return set(labels.tolist()) == set(range(count))
