# This would be wrong under a named `vmap`.
import jax
import jax.numpy as jnp


def ridge_gradient(w, xs, ys, weights):
    def loss(w):
        errors, total = jnp.sum(weights * (xs @ w - ys) ** 2), weights.sum()
        return errors / jax.lax.psum(total, "batch")

    return jax.grad(loss)(w) + w
