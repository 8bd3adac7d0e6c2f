"""One layer's weights pass through sign, while the bias learns."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "zero-gradient"
SILENT = True


def broken():
    def binarise(w):
        return jnp.sign(w)  # <- here

    @jax.jit
    def step(params, x):
        g = jax.grad(lambda p: jnp.mean((x @ binarise(p["w"]) + p["b"] - 3) ** 2))(params)
        return jax.tree.map(lambda p, g: p - 0.1 * g, params, g)

    return step, ({"w": jnp.array([0.3, -0.2]), "b": jnp.float32(0)}, jnp.array([[1.0, 2.0], [3.0, 1.0]]))


def fixed():
    def binarise(w):
        return w + lax.stop_gradient(jnp.sign(w) - w)

    @jax.jit
    def step(params, x):
        g = jax.grad(lambda p: jnp.mean((x @ binarise(p["w"]) + p["b"] - 3) ** 2))(params)
        return jax.tree.map(lambda p, g: p - 0.1 * g, params, g)

    return step, ({"w": jnp.array([0.3, -0.2]), "b": jnp.float32(0)}, jnp.array([[1.0, 2.0], [3.0, 1.0]]))
