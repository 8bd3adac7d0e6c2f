"""Centres are chosen with argmin and also enter the loss directly, and one has no points."""

import jax
import jax.numpy as jnp


def fixed():
    def inertia(centres, points):
        nearest = jnp.argmin(jnp.abs(points[:, None] - centres), axis=1)
        return jnp.sum((points - centres[nearest]) ** 2)

    return jax.grad(inertia), (jnp.array([0.0, 5.0, 50.0]), jnp.array([0.5, 1.0, 4.0]))
