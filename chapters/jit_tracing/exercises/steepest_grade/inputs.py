import numpy as np


def allows(track: np.ndarray) -> bool:
    return len(track) >= 2 and track.shape[1] == 3 and bool(np.diff(track[:, :2], axis=0).any(axis=1).all())
