"""The gradient is exactly zero because the margin is already met and the penalty is at its minimum."""

import jax
import jax.numpy as jnp


def fixed():
    def loss(params, x):
        return jax.nn.relu(1 - params["w"] * x).sum() + (params["scale"] - jnp.round(x[0])) ** 2

    return jax.grad(loss), ({"w": 2.0, "scale": 1.0}, jnp.array([1.2, 3.0]))
