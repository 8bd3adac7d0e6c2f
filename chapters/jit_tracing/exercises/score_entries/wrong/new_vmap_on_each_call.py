"""BrokenRule: given a new function"""

import jax
import numpy as np


def score_entries(s, e, b):
    return jax.jit(jax.vmap(s, (0, None)))(np.float32(e), float(b))
