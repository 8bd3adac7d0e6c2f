"""WrongValues: without `c`"""

import jax.numpy as jnp


def sirt(a, y, steps):
    r, c = (jnp.where(s > 0, 1 / s, 0) for s in (a @ jnp.ones(a.shape[1]), jnp.ones(a.shape[0]) @ a))
    x = jnp.zeros(a.shape[1])
    for _ in range(steps):
        x += a.T @ (r * (y - a @ x))
    return x
