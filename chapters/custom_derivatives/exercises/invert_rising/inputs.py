from typing import Any

import numpy as np


def allows(f: Any, params: Any, y: float) -> bool:
    values = f(np.linspace(0.01, 10, 100), params)
    return bool(np.isfinite(values).all() and (np.diff(values) > 0).all() and values[0] < y < values[-1])
