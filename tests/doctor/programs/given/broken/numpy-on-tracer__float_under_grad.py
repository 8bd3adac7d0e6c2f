"""A defensive float() call makes a function impossible to differentiate."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/jkitchin/differentiable-flowsheets/issues/42"
KIND = "numpy-on-tracer"
SILENT = False


def broken():
    def tea_temperature(minutes):
        minutes = float(minutes)  # <- here
        return 20 + 70 * jnp.exp(-0.1 * minutes)

    return jax.grad(tea_temperature), (5.0,)


def fixed():
    def tea_temperature(minutes):
        minutes = jnp.asarray(minutes, float)
        return 20 + 70 * jnp.exp(-0.1 * minutes)

    return jax.grad(tea_temperature), (5.0,)
