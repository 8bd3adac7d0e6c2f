import numpy as np


def allows(water: np.ndarray) -> bool:
    return bool((water >= 0).all())
