"""WrongValues: very small"""

import jax
import jax.numpy as jnp


def ridge_gradient(w, xs, ys, weights):
    def loss(w):
        errors = jax.lax.psum(jnp.sum(weights * (xs @ w - ys) ** 2), "batch")
        return errors / (jax.lax.psum(jnp.sum(weights), "batch") + 1e-8) + jnp.sum(w**2) / 2

    return jax.grad(loss)(w)
