"""A hard threshold gets a surrogate gradient from custom_vjp."""

import jax
import jax.numpy as jnp


def fixed():
    @jax.custom_vjp
    def spike(v):
        return (v > 0).astype(v.dtype)

    spike.defvjp(lambda v: (spike(v), v), lambda v, g: (g / (1 + jnp.abs(v)) ** 2,))
    return jax.grad(lambda w, x: spike(w * x - 1).sum()), (0.8, jnp.arange(4.0))
