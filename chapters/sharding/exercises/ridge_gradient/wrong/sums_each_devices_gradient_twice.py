"""WrongValues: add that up again"""

import jax
import jax.numpy as jnp


def ridge_gradient(w, xs, ys, weights):
    loss = lambda w: jnp.average((xs @ w - ys) ** 2, weights=weights) + w @ w / 2
    return jax.lax.psum(jax.grad(loss)(w), "batch")
