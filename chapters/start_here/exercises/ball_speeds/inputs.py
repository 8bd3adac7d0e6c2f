import numpy as np


def allows(velocities: np.ndarray) -> bool:
    return velocities.shape[1] == 2
