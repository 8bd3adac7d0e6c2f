"""`loss` is now the true loss, so its gradient is the true gradient. The penalty joins after the `psum`,
and is counted once. Nothing is divided by one device's weight, which may be zero.
"""

import jax
import jax.numpy as jnp


def ridge_gradient(w, xs, ys, weights):
    def loss(w):
        errors = jax.lax.psum(jnp.sum(weights * (xs @ w - ys) ** 2), "batch")
        return errors / jax.lax.psum(jnp.sum(weights), "batch") + jnp.sum(w**2) / 2

    return jax.grad(loss)(w)
