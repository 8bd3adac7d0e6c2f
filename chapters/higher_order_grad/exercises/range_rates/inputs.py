import numpy as np

from ..shared import ByHand


def allows(path: ByHand, t: float, microphones: np.ndarray) -> bool:
    """The boat is on no microphone. It does not circle them all, since rounding then swamps the rates."""
    if microphones.shape[1] != 2:
        return False
    offsets, velocity = path.value(t) - microphones, path.first(t)
    is_resolved = np.abs(offsets @ velocity) >= 1e-3 * (np.abs(offsets) @ np.abs(velocity))
    return bool(offsets.any(axis=1).all() and is_resolved.any())
