"""NotFinite: What are their weights?"""

import jax.numpy as jnp


def sirt(a, y, steps):
    r, c = (1 / s for s in (a @ jnp.ones(a.shape[1]), jnp.ones(a.shape[0]) @ a))
    x = jnp.zeros(a.shape[1])
    for _ in range(steps):
        x += c * (a.T @ (r * (y - a @ x)))
    return x
