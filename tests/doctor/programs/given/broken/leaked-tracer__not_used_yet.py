"""A jitted update leaves a tracer in the agent's state, and nothing complains until someone uses it."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/world-modelz/dreamax/issues/14"
KIND = "leaked-tracer"
SILENT = True


def broken():
    state = {"gain": jnp.array(1.0)}

    @jax.jit
    def tune(error):
        state["gain"] = state["gain"] - 0.1 * error  # <- here
        return error**2

    def episode(error):
        return tune(error), state

    return episode, (2.0,)


def fixed():
    @jax.jit
    def tune(state, error):
        return error**2, {"gain": state["gain"] - 0.1 * error}

    def episode(error):
        return tune({"gain": jnp.array(1.0)}, error)

    return episode, (2.0,)
