"""A Python loop over time steps inside jit makes the first call very slow."""

import jax
import jax.numpy as jnp
from jax import lax

SOURCE = "https://github.com/jax-ml/jax/issues/352"
KIND = "unrolled-loop"
SILENT = True


def broken():
    @jax.jit
    def room_temperature(outside):
        inside = 18.0
        for hour in range(outside.size):  # <- here
            inside = inside + 0.1 * jnp.tanh(outside[hour] - inside)
        return inside

    return room_temperature, (jnp.linspace(0, 30, 300),)


def fixed():
    @jax.jit
    def room_temperature(outside):
        def hour(inside, t):
            return inside + 0.1 * jnp.tanh(t - inside), None

        return lax.scan(hour, 18.0, outside)[0]

    return room_temperature, (jnp.linspace(0, 30, 300),)
