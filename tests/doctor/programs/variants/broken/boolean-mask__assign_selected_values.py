"""Selected entries are replaced by a function of themselves."""

import jax
import jax.numpy as jnp

KIND = "boolean-mask"
SILENT = False


def broken():
    @jax.jit
    def leaky(x):
        negative = x < 0
        return x.at[negative].set(0.1 * x[negative])  # <- here

    return leaky, (jnp.array([-1.0, 2.0, -3.0]),)


def fixed():
    @jax.jit
    def leaky(x):
        negative = x < 0
        return jnp.where(negative, 0.1 * x, x)

    return leaky, (jnp.array([-1.0, 2.0, -3.0]),)
