import numpy as np

from ..shared import has_allowed_scores


def allows(queries: np.ndarray, keys: np.ndarray) -> bool:
    return has_allowed_scores(queries, keys)
