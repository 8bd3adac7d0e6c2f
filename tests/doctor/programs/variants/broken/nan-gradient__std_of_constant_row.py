"""The standard deviation of a constant feature has no derivative."""

import jax
import jax.numpy as jnp

KIND = "nan-gradient"
SILENT = True


def broken():
    def standardise(x):
        spread = x.std(axis=0) + 1e-5  # <- here
        return (x - x.mean(axis=0)) / spread

    def loss(scale, x):
        return jnp.sum(jnp.tanh(standardise(scale * x)) ** 2)

    return jax.jit(jax.grad(loss)), (jnp.ones(2), jnp.array([[1.0, 4.0], [2.0, 4.0], [5.0, 4.0]]))


def fixed():
    def standardise(x):
        spread = jnp.sqrt(x.var(axis=0) + 1e-5)
        return (x - x.mean(axis=0)) / spread

    def loss(scale, x):
        return jnp.sum(jnp.tanh(standardise(scale * x)) ** 2)

    return jax.jit(jax.grad(loss)), (jnp.ones(2), jnp.array([[1.0, 4.0], [2.0, 4.0], [5.0, 4.0]]))
