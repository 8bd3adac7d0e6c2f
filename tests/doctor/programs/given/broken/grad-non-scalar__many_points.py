"""Asking grad for the velocity at many times at once raises."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/jax-ml/jax/issues/4670"
KIND = "grad-non-scalar"
SILENT = False


def broken():
    def position(t):
        return 20 * t - 4.9 * t**2

    def velocities(times):
        return jax.grad(position)(times)  # <- here

    return velocities, (jnp.linspace(0, 2, 5),)


def fixed():
    def position(t):
        return 20 * t - 4.9 * t**2

    def velocities(times):
        return jax.vmap(jax.grad(position))(times)

    return velocities, (jnp.linspace(0, 2, 5),)
