import numpy as np


def allows(images: np.ndarray, labels: np.ndarray, count: int) -> bool:
    return bool(np.isfinite(images).all()) and set(labels.tolist()) == set(range(count))
