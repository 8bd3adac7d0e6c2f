from typing import Any

import numpy as np


def allows(distance: float, top_speed: float, legs: Any) -> bool:
    return all(0 <= number < np.inf for number in [distance, top_speed, *np.ravel(legs)])
