import numpy as np

from ..shared import has_allowed_scores


def allows(queries: np.ndarray, keys: np.ndarray) -> bool:
    return queries.shape[1] % keys.shape[1] == 0 and has_allowed_scores(queries, keys)
