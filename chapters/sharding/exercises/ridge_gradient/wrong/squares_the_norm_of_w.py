"""NotFinite: `w` is 0"""

import jax
import jax.numpy as jnp


def ridge_gradient(w, xs, ys, weights):
    def loss(w):
        errors, total = jax.lax.psum((jnp.sum(weights * (xs @ w - ys) ** 2), weights.sum()), "batch")
        return errors / total + jnp.linalg.norm(w) ** 2 / 2

    return jax.grad(loss)(w)
