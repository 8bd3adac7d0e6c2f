"""Only the empty tank gets a NaN gradient although where never selects its square root."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/jax-ml/jax/issues/347"
KIND = "nan-gradient"
SILENT = True


def broken():
    def outflow(depth):
        speed = jnp.sqrt(19.6 * depth)  # <- here
        return jnp.where(depth > 0.01, speed, 0.0)

    return jax.vmap(jax.grad(outflow)), (jnp.array([2.0, 0.0, 0.5]),)


def fixed():
    def outflow(depth):
        speed = jnp.sqrt(19.6 * jnp.where(depth > 0.01, depth, 1.0))
        return jnp.where(depth > 0.01, speed, 0.0)

    return jax.vmap(jax.grad(outflow)), (jnp.array([2.0, 0.0, 0.5]),)
