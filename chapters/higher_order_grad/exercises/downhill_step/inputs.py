import numpy as np

from ..shared import ByHand


def allows(f: ByHand, data: np.ndarray, params: np.ndarray) -> bool:
    """float32 can hold the loss, and rounding barely changes the results. It spoils a huge angle's sine."""
    loss, residuals = f.value(data, params)
    nudged = data * (1 + 2.0**-23)
    pairs = (f.value(nudged, params)[1], residuals), (f.first(nudged, params), f.first(data, params))
    return bool(abs(loss) < 1e30) and all(np.allclose(a, b, rtol=1e-5, atol=1e-6) for a, b in pairs)
