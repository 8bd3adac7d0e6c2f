"""The inputs that the task allows."""

import numpy as np


def allows(edges: np.ndarray, start: np.ndarray, damping: float, steps: int) -> bool:
    are_shares = start.min() >= 0 and abs(start.sum() - 1) < 1e-6
    are_roads = edges.shape[1] == 2 and edges.min() >= 0 and edges.max() < len(start)
    return bool(are_shares and are_roads and 0 <= damping <= 1 and steps >= 1)
