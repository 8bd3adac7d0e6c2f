"""BrokenRule: (int32[],"""

import jax
import numpy as np


def score_entries(s, e, b):
    return [jax.jit(s)(km, float(b)) for km in np.array(e)]
