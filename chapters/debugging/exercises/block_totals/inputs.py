import numpy as np


def allows(flows: np.ndarray, width: int) -> bool:
    return 1 <= width <= len(flows)
