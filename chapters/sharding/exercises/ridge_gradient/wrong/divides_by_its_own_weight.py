"""NotFinite: 0/0"""

import jax
import jax.numpy as jnp


def ridge_gradient(w, xs, ys, weights):
    def loss(w):
        errors, total, penalty = jnp.sum(weights * (xs @ w - ys) ** 2), weights.sum(), w @ w / 2
        return jax.lax.psum(errors / total * total, "batch") / jax.lax.psum(total, "batch") + penalty

    return jax.grad(loss)(w)
