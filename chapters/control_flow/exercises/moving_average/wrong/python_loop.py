"""ProgramGrows: over = readings"""

import jax.numpy as jnp


def moving_average(xs, alpha):
    ys = [xs[0]]
    for x in xs[1:]:
        ys.append(alpha * x + (1 - alpha) * ys[-1])
    return jnp.stack(ys)
