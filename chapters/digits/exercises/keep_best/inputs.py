"""The inputs that the task allows."""

from typing import Any

import numpy as np


def allows(score: Any, params: Any) -> bool:
    return bool(np.isfinite(score(params)))
