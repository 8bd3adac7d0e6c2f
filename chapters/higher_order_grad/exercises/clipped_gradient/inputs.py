import numpy as np

from ..shared import ByHand


def allows(loss: ByHand, params: np.ndarray, examples: np.ndarray, limit: float) -> bool:
    """`limit` is positive, and the square of each gradient's length is far from the limit of float32."""
    return limit > 0 and all(np.linalg.norm(loss.first(params, example)) < 1e16 for example in examples)
