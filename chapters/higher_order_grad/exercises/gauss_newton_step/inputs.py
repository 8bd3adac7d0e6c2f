import numpy as np

from ..shared import ByHand


def allows(residuals: ByHand, x: np.ndarray) -> bool:
    """The Jacobian's columns are independent."""
    try:
        return bool(np.linalg.matrix_rank(residuals.first(x)) == len(x))
    except ValueError:  # This `x` has the wrong length for the function, or makes J not finite.
        return False
