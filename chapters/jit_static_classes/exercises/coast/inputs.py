import numpy as np


def allows(speeds: np.ndarray, drag: float) -> bool:
    return all(0 <= number < np.inf for number in [drag, *speeds])
