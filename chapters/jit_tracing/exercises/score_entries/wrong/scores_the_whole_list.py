"""WrongShape: that one entry alone"""

import jax
import numpy as np


def score_entries(s, e, b):
    return jax.jit(s)(np.float32(e), float(b))
