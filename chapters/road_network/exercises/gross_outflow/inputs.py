"""The inputs that the task allows."""

import numpy as np


def allows(edges: np.ndarray, conductances: np.ndarray, levels: np.ndarray) -> bool:
    return bool(conductances.min() >= 0 and edges.min() >= 0 and edges.max() < len(levels))
