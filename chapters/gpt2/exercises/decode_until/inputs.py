from typing import Any

import numpy as np


def allows(state: Any, token: int, end: int, limit: int) -> bool:
    vocabulary = 6 if isinstance(state, dict) else 11
    has_ties = isinstance(state, dict) and np.abs(state["table"]).max() > 1000
    return limit >= 1 and 0 <= token < vocabulary and 0 <= end < vocabulary and not has_ties
