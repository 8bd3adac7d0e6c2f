"""A fractional power of a black pixel has an infinite slope."""

import jax
import jax.numpy as jnp

KIND = "nan-gradient"
SILENT = True


def broken():
    def display(linear):
        return linear ** (1 / 2.2)  # <- here

    def fit(exposure, pixels):
        def loss(exposure):
            return jnp.mean((display(exposure * pixels) - 0.5) ** 2)

        for _ in range(2):
            exposure -= 0.1 * jax.grad(loss)(exposure)
        return exposure

    return fit, (1.0, jnp.array([0.0, 0.3, 0.8]))


def fixed():
    def display(linear):
        return (linear + 1e-6) ** (1 / 2.2)

    def fit(exposure, pixels):
        def loss(exposure):
            return jnp.mean((display(exposure * pixels) - 0.5) ** 2)

        for _ in range(2):
            exposure -= 0.1 * jax.grad(loss)(exposure)
        return exposure

    return fit, (1.0, jnp.array([0.0, 0.3, 0.8]))
