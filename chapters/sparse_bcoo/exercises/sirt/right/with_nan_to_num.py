import jax.numpy as jnp


def sirt(a, y, steps):
    r, c = (jnp.nan_to_num(1 / s, posinf=0) for s in (a @ jnp.ones(a.shape[1]), jnp.ones(a.shape[0]) @ a))
    x = jnp.zeros(a.shape[1])
    for _ in range(steps):
        x += ((y - a @ x) * r) @ a * c
    return x
