"""A norm penalty on a bias that starts at zero has a NaN gradient."""

import jax
import jax.numpy as jnp

KIND = "nan-gradient"
SILENT = True


def broken():
    def loss(params, x):
        fit = jnp.mean((params["w"] * x + params["b"] - 1) ** 2)
        penalty = jnp.linalg.norm(params["b"])  # <- here
        return fit + 0.01 * penalty

    return jax.value_and_grad(loss), ({"w": jnp.ones(3), "b": jnp.zeros(3)}, jnp.arange(3.0))


def fixed():
    def loss(params, x):
        fit = jnp.mean((params["w"] * x + params["b"] - 1) ** 2)
        penalty = jnp.sum(params["b"] ** 2)
        return fit + 0.01 * penalty

    return jax.value_and_grad(loss), ({"w": jnp.ones(3), "b": jnp.zeros(3)}, jnp.arange(3.0))
