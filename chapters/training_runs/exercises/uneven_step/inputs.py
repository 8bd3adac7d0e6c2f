import numpy as np


def allows(real: np.ndarray) -> bool:
    return bool(real.any())
