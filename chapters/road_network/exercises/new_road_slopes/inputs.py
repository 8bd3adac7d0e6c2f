"""The inputs that the task allows."""

from typing import Any

import numpy as np


def allows(matrix: Any, source: int, target: int, candidates: np.ndarray) -> bool:
    junctions = np.append(candidates, [source, target])
    return bool(source != target and junctions.min() >= 0 and junctions.max() < matrix.shape[0])
