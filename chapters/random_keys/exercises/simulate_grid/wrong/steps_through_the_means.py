"""SequentialLoop: over = means"""

import jax
from jax import random as r


def simulate_grid(f, key, m, s):
    return jax.lax.map(
        lambda km: jax.vmap(f, (0, None, 0))(r.split(km[0], len(s)), km[1], s), (r.split(key, len(m)), m)
    )
