import numpy as np


def allows(queries: np.ndarray, gallery: np.ndarray, devices: int) -> bool:
    return len(queries) % devices == len(gallery) % devices == 0
