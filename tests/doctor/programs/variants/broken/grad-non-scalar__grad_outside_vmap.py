"""grad is wrapped round vmap, where per-point slopes want the reverse."""

import jax
import jax.numpy as jnp

KIND = "grad-non-scalar"
SILENT = False


def broken():
    def potential(r):
        return r**-12 - r**-6

    def forces(distances):
        slope = jax.grad(jax.vmap(potential))  # <- here
        return -slope(distances)

    return forces, (jnp.array([1.0, 1.5]),)


def fixed():
    def potential(r):
        return r**-12 - r**-6

    def forces(distances):
        slope = jax.vmap(jax.grad(potential))
        return -slope(distances)

    return forces, (jnp.array([1.0, 1.5]),)
