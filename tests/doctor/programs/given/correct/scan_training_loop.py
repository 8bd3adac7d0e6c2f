"""A scan runs three hundred training steps with a fresh key for each minibatch."""

import jax
import jax.numpy as jnp
from jax import lax


def fixed():
    @jax.jit
    def train(key, x, y):
        def step(w, k):
            rows = jax.random.randint(k, (4,), 0, len(x))
            loss, g = jax.value_and_grad(lambda w: jnp.mean((w * x[rows] - y[rows]) ** 2))(w)
            return w - 0.05 * g, loss

        return lax.scan(step, 0.0, jax.random.split(key, 300))

    x = jnp.linspace(-1, 1, 16)
    return train, (jax.random.key(0), x, 3 * x + 0.1)
