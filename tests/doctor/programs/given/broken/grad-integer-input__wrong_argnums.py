"""Differentiating with respect to an argument that holds indices raises a dtype error."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/deepmodeling/DMFF/issues/82"
KIND = "grad-integer-input"
SILENT = False


def broken():
    def trip_time(route, leg_minutes):
        return jnp.sum(leg_minutes[route] ** 1.1)

    sensitivity = jax.grad(trip_time)  # <- here
    return sensitivity, (jnp.array([0, 2]), jnp.array([5.0, 9.0, 4.0]))


def fixed():
    def trip_time(route, leg_minutes):
        return jnp.sum(leg_minutes[route] ** 1.1)

    sensitivity = jax.grad(trip_time, argnums=1)
    return sensitivity, (jnp.array([0, 2]), jnp.array([5.0, 9.0, 4.0]))
