"""The inputs that the task allows."""

import numpy as np


def allows(labels: np.ndarray, guesses: np.ndarray, count: int) -> bool:
    classes = np.append(labels, guesses)
    return bool(classes.min() >= 0 and classes.max() < count)
