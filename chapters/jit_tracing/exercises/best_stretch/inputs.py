import numpy as np


def allows(metres: np.ndarray, seconds: int, limit: float) -> bool:
    is_a_distance = metres[0] >= 0 and (np.diff(metres) >= 0).all()
    return bool(is_a_distance) and 1 <= seconds < len(metres) and limit >= 0
