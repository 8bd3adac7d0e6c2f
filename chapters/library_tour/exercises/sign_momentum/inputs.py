from typing import Any

import jax
import numpy as np


def allows(decay: float, gradients: Any) -> bool:
    return 0 <= decay < 1 and all(np.isfinite(leaf).all() for leaf in jax.tree.leaves(gradients))
