import numpy as np


def allows(params: dict[str, np.ndarray], label: np.ndarray) -> bool:
    return bool(0 <= label < len(params["b"]))
