"""Jitting a whole training loop inlines 120 calls to an already jitted step."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "unrolled-loop"
SILENT = True


def broken():
    @jax.jit
    def step(w, x):
        return w - 0.05 * jax.grad(lambda w: jnp.mean((w * x - 2) ** 2))(w)

    @jax.jit
    def fit(w, x):
        for _ in range(120):  # <- here
            w = step(w, x)
        return w

    return fit, (jnp.float32(0), jnp.arange(3.0))


def fixed():
    @jax.jit
    def step(w, x):
        return w - 0.05 * jax.grad(lambda w: jnp.mean((w * x - 2) ** 2))(w)

    @jax.jit
    def fit(w, x):
        return lax.fori_loop(0, 120, lambda _, w: step(w, x), w)

    return fit, (jnp.float32(0), jnp.arange(3.0))
