"""A jitted training step converts its loss with float() for the log."""

import jax
import jax.numpy as jnp

KIND = "numpy-on-tracer"
SILENT = False


def broken():
    @jax.jit
    def step(w, x):
        loss, g = jax.value_and_grad(lambda w: jnp.mean((w * x - 1) ** 2))(w)
        metrics = {
            "loss": float(loss),  # <- here
            "slope": g,
        }
        return w - 0.1 * g, metrics

    return step, (0.2, jnp.arange(3.0))


def fixed():
    @jax.jit
    def step(w, x):
        loss, g = jax.value_and_grad(lambda w: jnp.mean((w * x - 1) ** 2))(w)
        metrics = {
            "loss": loss,
            "slope": g,
        }
        return w - 0.1 * g, metrics

    return step, (0.2, jnp.arange(3.0))
