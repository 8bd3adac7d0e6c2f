"""A hand-written softplus overflows in the branch that where does not select."""

import jax
import jax.numpy as jnp

KIND = "nan-gradient"
SILENT = True


def broken():
    def softplus(z):
        small = jnp.log1p(jnp.exp(z))  # <- here
        return jnp.where(z > 20, z, small)

    def train(w, x):
        slope = jax.jit(jax.grad(lambda w: softplus(w * x).mean()))
        return w - 0.01 * slope(w)

    return train, (2.0, jnp.array([0.5, 60.0]))


def fixed():
    def softplus(z):
        small = jnp.log1p(jnp.exp(jnp.minimum(z, 20.0)))
        return jnp.where(z > 20, z, small)

    def train(w, x):
        slope = jax.jit(jax.grad(lambda w: softplus(w * x).mean()))
        return w - 0.01 * slope(w)

    return train, (2.0, jnp.array([0.5, 60.0]))
