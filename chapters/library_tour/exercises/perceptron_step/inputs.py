import numpy as np


def allows(params: dict[str, np.ndarray], pixels: np.ndarray, label: np.ndarray) -> bool:
    is_finite = all(np.isfinite(each).all() for each in (*params.values(), pixels))
    return is_finite and bool(0 <= label < len(params["b"]))
