"""A captured scale changes before the first call, and a later change reaches only an unjitted grad."""

import jax
import jax.numpy as jnp


def fixed():
    def run(x):
        scale = 1.0

        def energy(x):
            return scale * jnp.sum(x**2)

        fast = jax.jit(energy)
        scale = 2.0
        values = fast(x), fast(x + 1)
        slopes = []
        for scale in (3.0, 4.0):
            slopes.append(jax.grad(energy)(x))
        return values, slopes

    return run, (jnp.arange(3.0),)
