"""WrongValues: the sums count padding"""

import jax
import jax.numpy as jnp


def sirt(a, y, steps):
    by_index = lambda m: jax.ops.segment_sum(m.data, m.indices[:, 0], m.shape[0])
    by_product = lambda m: m @ jnp.ones(m.shape[1])
    r, c = (jnp.where(s > 0, 1 / s, 0) for s in (by_product(a), by_index(a.T)))
    x = jnp.zeros(a.shape[1])
    for _ in range(steps):
        x += c * (a.T @ (r * (y - a @ x)))
    return x
