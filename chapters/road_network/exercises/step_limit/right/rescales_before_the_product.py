import jax
import jax.numpy as jnp


def step_limit(a, x, steps):
    unit = lambda y: y / jnp.linalg.norm(y)
    x = jax.lax.scan(lambda x, _: (a @ unit(x), None), x, length=steps)[0]
    return 2 * (x @ x) / (x @ (a @ x))
