import jax
import jax.numpy as jnp


def ridge_gradient(w, xs, ys, weights):
    def loss(w):
        return jnp.sum(weights * (xs @ w - ys) ** 2) / jnp.sum(weights) + jnp.sum(w**2) / 2

    return jax.lax.psum(jax.grad(loss)(w), "batch")
