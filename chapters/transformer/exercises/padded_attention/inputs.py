import numpy as np

from ..shared import has_allowed_scores


def allows(queries: np.ndarray, keys: np.ndarray, values: np.ndarray, real: np.ndarray) -> bool:
    finite = all(np.isfinite(each[real]).all() for each in (queries, keys, values))
    return finite and has_allowed_scores(queries[real], keys[real])
