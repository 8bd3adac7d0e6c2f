"""A shared argument passed by keyword is mapped along with the batch."""

import jax
import jax.numpy as jnp

KIND = "vmap-axes"
SILENT = False


def broken():
    def distance(point, centre):
        return jnp.abs(point - centre).sum()

    def spread(points, centre):
        return jax.vmap(distance, in_axes=0)(points, centre=centre)  # <- here

    return spread, (jnp.ones((5, 2)), jnp.zeros(2))


def fixed():
    def distance(point, centre):
        return jnp.abs(point - centre).sum()

    def spread(points, centre):
        return jax.vmap(distance, in_axes=(0, None))(points, centre)

    return spread, (jnp.ones((5, 2)), jnp.zeros(2))
