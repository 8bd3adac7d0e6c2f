"""WrongValues: holds zeros"""

import jax
import jax.numpy as jnp


def moving_average(xs, alpha):
    def step(y, x):
        y = jnp.where(y == 0, x, alpha * x + (1 - alpha) * y)
        return y, y

    return jax.lax.scan(step, 0.0, xs)[1]
