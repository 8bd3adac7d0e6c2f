"""Each vmapped loan asks arange for a different number of years."""

import jax
import jax.numpy as jnp

KIND = "traced-shape"
SILENT = False


def broken():
    def present_value(years):
        t = jnp.arange(years)  # <- here
        return jnp.sum(0.95**t)

    return jax.vmap(present_value), (jnp.array([2, 5, 10]),)


def fixed():
    def present_value(years):
        t = jnp.arange(10)
        return jnp.sum(0.95**t, where=t < years)

    return jax.vmap(present_value), (jnp.array([2, 5, 10]),)
