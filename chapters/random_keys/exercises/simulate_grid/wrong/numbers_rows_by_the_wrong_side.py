"""BrokenRule: entry [0, 2] and entry [1, 0]"""

import jax
import jax.numpy as jnp
from jax import random as r


def simulate_grid(f, key, means, slacks):
    a, b = len(means), len(slacks)
    cell = lambda i, j: f(r.fold_in(key, i * a + j), means[i], slacks[j])
    return jax.vmap(lambda i: jax.vmap(lambda j: cell(i, j))(jnp.arange(b)))(jnp.arange(a))
