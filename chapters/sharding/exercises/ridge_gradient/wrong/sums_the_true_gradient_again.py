"""WrongValues: too large by the number of devices"""

import jax
import jax.numpy as jnp


def ridge_gradient(w, xs, ys, weights):
    def loss(w):
        errors, total, penalty = jnp.sum(weights * (xs @ w - ys) ** 2), weights.sum(), w @ w / 2
        return jax.lax.psum(errors, "batch") / jax.lax.psum(total, "batch") + penalty

    return jax.lax.psum(jax.grad(loss)(w), "batch")
