import numpy as np

from ..shared import ByHand


def allows(residuals: ByHand, x: np.ndarray) -> bool:
    """The Jacobian's columns are independent, by enough for float32 to solve the normal equations."""
    try:
        return bool(np.linalg.cond(jacobian := residuals.first(x)) < 100) and jacobian.shape[1] == len(x)
    except ValueError:  # This `x` has the wrong length for the function, or makes J not finite.
        return False
