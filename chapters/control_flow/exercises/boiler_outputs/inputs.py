import numpy as np


def allows(modes: np.ndarray, insides: np.ndarray) -> bool:
    return modes.dtype.kind == "i" and bool(np.isfinite(insides[(modes == 0) | (modes == 1)]).all())
