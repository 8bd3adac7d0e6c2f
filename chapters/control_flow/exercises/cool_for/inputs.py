import numpy as np


def allows(start: float, outsides: np.ndarray, count: int, rate: float) -> bool:
    is_finite = isinstance(start, float) and bool(np.isfinite([start, *outsides[:count]]).all())
    return is_finite and 0 < rate < 1 and 0 <= count <= len(outsides)
