import numpy as np


def allows(source: np.ndarray, batch_size: int, epochs: int, seed: int) -> bool:
    return min(len(source), batch_size, epochs) >= 1 and seed >= 0 and len(source) * epochs <= 600
