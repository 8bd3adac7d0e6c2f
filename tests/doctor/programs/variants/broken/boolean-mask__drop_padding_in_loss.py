"""A jitted loss removes padded positions with a mask that was passed in."""

import jax
import jax.numpy as jnp

KIND = "boolean-mask"
SILENT = False


def broken():
    def loss(w, batch):
        errors = (w * batch["x"] - batch["y"]) ** 2
        return errors[~batch["padding"]].sum()  # <- here

    batch = {"x": jnp.arange(3.0), "y": jnp.ones(3), "padding": jnp.array([False, False, True])}
    return jax.jit(jax.value_and_grad(loss)), (0.5, batch)


def fixed():
    def loss(w, batch):
        errors = (w * batch["x"] - batch["y"]) ** 2
        return jnp.where(batch["padding"], 0.0, errors).sum()

    batch = {"x": jnp.arange(3.0), "y": jnp.ones(3), "padding": jnp.array([False, False, True])}
    return jax.jit(jax.value_and_grad(loss)), (0.5, batch)
