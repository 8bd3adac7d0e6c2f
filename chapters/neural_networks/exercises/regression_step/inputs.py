import numpy as np


def allows(params: dict[str, np.ndarray], xs: np.ndarray, ys: np.ndarray) -> bool:
    """The model has one output. With many hidden units or large numbers, the check's steps would diverge."""
    hidden, outputs = params["head.kernel"].shape
    return outputs == 1 and hidden < 20 and all(np.abs(a).max() < 20 for a in (*params.values(), xs, ys))
