"""A jitted step calls clip with its old keywords a_min and a_max."""

import jax
import jax.numpy as jnp

KIND = "removed-api"
SILENT = False


def broken():
    @jax.jit
    def step(w, g):
        return w - 0.1 * jnp.clip(g, a_min=-1.0, a_max=1.0)  # <- here

    return step, (jnp.ones(2), jnp.array([4.0, -0.5]))


def fixed():
    @jax.jit
    def step(w, g):
        return w - 0.1 * jnp.clip(g, min=-1.0, max=1.0)

    return step, (jnp.ones(2), jnp.array([4.0, -0.5]))
