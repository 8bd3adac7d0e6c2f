import numpy as np


def allows(image: np.ndarray) -> bool:
    return bool((np.isfinite(image) & (image >= 0)).all())
