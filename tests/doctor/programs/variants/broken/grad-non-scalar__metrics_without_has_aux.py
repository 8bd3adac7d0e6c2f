"""A loss that also returns metrics is given to value_and_grad without has_aux."""

import jax
import jax.numpy as jnp

KIND = "grad-non-scalar"
SILENT = False


def broken():
    def loss(w, x):
        error = w * x - 1
        return jnp.mean(error**2), {"worst": jnp.abs(error).max()}

    @jax.jit
    def step(w, x):
        (value, metrics), g = jax.value_and_grad(loss)(w, x)  # <- here
        return w - 0.1 * g, value, metrics

    return step, (0.3, jnp.arange(3.0))


def fixed():
    def loss(w, x):
        error = w * x - 1
        return jnp.mean(error**2), {"worst": jnp.abs(error).max()}

    @jax.jit
    def step(w, x):
        (value, metrics), g = jax.value_and_grad(loss, has_aux=True)(w, x)
        return w - 0.1 * g, value, metrics

    return step, (0.3, jnp.arange(3.0))
