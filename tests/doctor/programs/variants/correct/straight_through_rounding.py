"""A straight-through estimator rounds forwards and passes the gradient backwards."""

import jax
import jax.numpy as jnp
from jax import lax


def fixed():
    def loss(w, x):
        quantised = w + lax.stop_gradient(jnp.round(4 * w) / 4 - w)
        return jnp.sum((x @ quantised - 1) ** 2)

    return jax.grad(loss), (jnp.array([0.3, -0.6]), jnp.array([[1.0, 2.0], [0.5, 1.0]]))
