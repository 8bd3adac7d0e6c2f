"""WrongShape: With one reading"""

import jax
import jax.numpy as jnp


def moving_average(xs, alpha):
    step = lambda y, x: (alpha * x + (1 - alpha) * y,) * 2
    return jnp.squeeze(jax.lax.scan(step, xs[:1], xs)[1])
