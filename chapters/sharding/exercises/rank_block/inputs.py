import numpy as np


def allows(scores: np.ndarray, devices: int) -> bool:
    return len(scores) % devices == 0
