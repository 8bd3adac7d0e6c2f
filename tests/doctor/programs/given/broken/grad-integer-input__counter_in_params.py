"""An integer step counter stored beside the weights makes grad raise."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/google-deepmind/dm-haiku/issues/513"
KIND = "grad-integer-input"
SILENT = False


def broken():
    def loss(model, x):
        return jnp.sum((model["scale"] * x - 1) ** 2)

    @jax.jit
    def update(model, x):
        g = jax.grad(loss)(model, x)  # <- here
        return {"scale": model["scale"] - 0.1 * g["scale"], "steps": model["steps"] + 1}

    return update, ({"scale": 2.0, "steps": 0}, jnp.ones(3))


def fixed():
    def loss(scale, x):
        return jnp.sum((scale * x - 1) ** 2)

    @jax.jit
    def update(model, x):
        g = jax.grad(loss)(model["scale"], x)
        return {"scale": model["scale"] - 0.1 * g, "steps": model["steps"] + 1}

    return update, ({"scale": 2.0, "steps": 0}, jnp.ones(3))
