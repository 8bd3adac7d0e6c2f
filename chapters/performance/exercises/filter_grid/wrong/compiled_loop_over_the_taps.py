"""BrokenRule: a pass of its own"""

import jax
import jax.numpy as jnp


def filter_grid(g, k):
    shape = (len(g) - len(k) + 1, g.shape[1] - k.shape[1] + 1)

    def add(n, total):
        i, j = jnp.divmod(n, k.shape[1])
        return total + k[i, j] * jax.lax.dynamic_slice(g, (i, j), shape)

    return jax.lax.fori_loop(0, k.size, add, jnp.zeros(shape))
