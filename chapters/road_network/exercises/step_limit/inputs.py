"""The inputs that the task allows."""

from typing import Any

import numpy as np


def allows(matrix: Any, start: np.ndarray, steps: int) -> bool:
    return steps >= 1 and bool((matrix @ start).any())
