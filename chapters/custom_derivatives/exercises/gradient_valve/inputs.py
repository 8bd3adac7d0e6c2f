from typing import Any

import jax
import numpy as np


def allows(tree: Any, limit: float, weights: Any) -> bool:
    squares = sum(np.sum(np.square(leaf)) for leaf in jax.tree.leaves((tree, limit, weights)))
    return bool(limit > 0 and squares < np.finfo(np.float32).max)
