import numpy as np


def allows(litres: np.ndarray, districts: np.ndarray, prices: np.ndarray) -> bool:
    return bool(np.all((litres >= 0) & (litres <= 1e9) & (districts >= 1) & (districts <= len(prices))))
