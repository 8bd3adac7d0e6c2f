import itertools

import numpy as np


def allows(documents: np.ndarray) -> bool:
    runs = [label for label, _ in itertools.groupby(documents) if label != -1]
    return len(runs) == len(set(runs)) and all(label >= 0 for label in runs)
