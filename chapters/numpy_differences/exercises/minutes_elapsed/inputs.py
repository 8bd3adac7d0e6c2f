import numpy as np


def allows(timestamps: np.ndarray) -> bool:
    return bool(timestamps[0] >= 0 and timestamps[-1] < 2**31 and (np.diff(timestamps) > 0).all())
