"""WrongValues: Each step starts from the last"""

import jax.numpy as jnp


def sirt(a, y, steps):
    r, c = (jnp.where(s > 0, 1 / s, 0) for s in (a @ jnp.ones(a.shape[1]), jnp.ones(a.shape[0]) @ a))
    x = jnp.zeros(a.shape[1])
    for _ in range(steps):
        x += c * (a.T @ (r * y))
    return x
