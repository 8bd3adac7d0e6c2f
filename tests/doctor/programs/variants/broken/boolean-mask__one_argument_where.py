"""The one-argument form of where is used to find a first crossing under vmap."""

import jax
import jax.numpy as jnp

KIND = "boolean-mask"
SILENT = False


def broken():
    def first_frost(temperatures):
        (days,) = jnp.where(temperatures < 0)  # <- here
        return days[0]

    return jax.vmap(first_frost), (jnp.array([[3.0, -1.0, -2.0], [4.0, 2.0, -5.0]]),)


def fixed():
    def first_frost(temperatures):
        (days,) = jnp.where(temperatures < 0, size=1, fill_value=-1)
        return days[0]

    return jax.vmap(first_frost), (jnp.array([[3.0, -1.0, -2.0], [4.0, 2.0, -5.0]]),)
