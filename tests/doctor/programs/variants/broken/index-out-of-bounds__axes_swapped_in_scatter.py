"""Rows and columns are swapped in a scatter on a wide image, under grad."""

import jax
import jax.numpy as jnp

KIND = "index-out-of-bounds"
SILENT = True


def broken():
    def splat(brightness, xs, ys):
        image = jnp.zeros((3, 6))
        image = image.at[xs, ys].add(brightness)  # <- here
        return jnp.sum((image - 1) ** 2)

    return jax.grad(splat), (jnp.array([0.5, 0.2, 0.3]), jnp.array([0, 2, 5]), jnp.array([1, 2, 0]))


def fixed():
    def splat(brightness, xs, ys):
        image = jnp.zeros((3, 6))
        image = image.at[ys, xs].add(brightness)
        return jnp.sum((image - 1) ** 2)

    return jax.grad(splat), (jnp.array([0.5, 0.2, 0.3]), jnp.array([0, 2, 5]), jnp.array([1, 2, 0]))
