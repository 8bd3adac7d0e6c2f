"""The answer has the least energy, and one Newton step finds it. Autodiff does the masking."""

import jax
import jax.numpy as jnp


def fill_in_readings(matrix, known, readings):
    def energy(free):
        x = jnp.where(known, readings, free)
        return jnp.sum(x * (matrix @ x)) / 2

    slope, hessian_times = jax.linearize(jax.grad(energy), jnp.zeros(len(known)))
    return jnp.where(known, readings, jax.scipy.sparse.linalg.cg(hessian_times, -slope)[0])
