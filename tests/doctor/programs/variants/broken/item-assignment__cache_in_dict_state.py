"""A decoder writes into an array held in a dict, inside scan."""

import jax.numpy as jnp
from jax import lax

KIND = "item-assignment"
SILENT = False


def broken():
    def decode(tokens):
        def step(state, token):
            state["cache"][state["n"]] = token  # <- here
            return {"cache": state["cache"], "n": state["n"] + 1}, None

        return lax.scan(step, {"cache": jnp.zeros(4), "n": 0}, tokens)[0]

    return decode, (jnp.arange(4.0),)


def fixed():
    def decode(tokens):
        def step(state, token):
            cache = state["cache"].at[state["n"]].set(token)
            return {"cache": cache, "n": state["n"] + 1}, None

        return lax.scan(step, {"cache": jnp.zeros(4), "n": 0}, tokens)[0]

    return decode, (jnp.arange(4.0),)
