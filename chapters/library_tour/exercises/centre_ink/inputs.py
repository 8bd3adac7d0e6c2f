import numpy as np


def allows(image: np.ndarray) -> bool:
    return bool((image >= 0).all())
