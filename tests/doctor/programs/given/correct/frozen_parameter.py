"""stop_gradient deliberately gives one parameter a zero gradient."""

import jax
import jax.numpy as jnp
from jax import lax


def fixed():
    def loss(params, x):
        target = lax.stop_gradient(params["teacher"] * x)
        return jnp.mean((params["student"] * x - target) ** 2)

    return jax.grad(loss), ({"student": 0.5, "teacher": 2.0}, jnp.arange(3.0))
