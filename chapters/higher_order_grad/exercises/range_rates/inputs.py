import numpy as np

from ..shared import ByHand


def allows(path: ByHand, t: float, microphones: np.ndarray) -> bool:
    return microphones.shape[1] == 2 and bool((path.value(t) != microphones).any(axis=1).all())
