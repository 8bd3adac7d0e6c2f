import jax.numpy as jnp


def sirt(a, y, steps):
    r, c = (jnp.where(s > 0, 1 / s, 0) for s in (a.sum(axis=1).todense(), a.sum(axis=0).todense()))
    x = jnp.zeros(a.shape[1])
    for _ in range(steps):
        x += c * (a.T @ (r * (y - a @ x)))
    return x
