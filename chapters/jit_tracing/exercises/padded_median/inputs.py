import numpy as np


def allows(padded: np.ndarray, length: int) -> bool:
    return 1 <= length <= len(padded) and bool(np.isfinite(padded[:length]).all())
