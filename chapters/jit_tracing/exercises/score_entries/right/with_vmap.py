import jax
import numpy as np


def score_entries(s, e, b):
    return jax.vmap(jax.jit(s), (0, None))(np.float32(e), float(b))
