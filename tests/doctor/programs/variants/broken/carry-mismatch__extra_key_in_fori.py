"""A fori_loop body adds an entry to its state that the initial state lacks."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "carry-mismatch"
SILENT = False


def broken():
    def descend(w):
        def step(_, state):
            loss, g = jax.value_and_grad(lambda w: (w - 2) ** 2)(state["w"])
            return {"w": state["w"] - 0.1 * g, "loss": loss}  # <- here

        return lax.fori_loop(0, 5, step, {"w": w})

    return jax.jit(descend), (0.0,)


def fixed():
    def descend(w):
        def step(_, state):
            loss, g = jax.value_and_grad(lambda w: (w - 2) ** 2)(state["w"])
            return {"w": state["w"] - 0.1 * g, "loss": loss}

        return lax.fori_loop(0, 5, step, {"w": w, "loss": jnp.inf})

    return jax.jit(descend), (0.0,)
