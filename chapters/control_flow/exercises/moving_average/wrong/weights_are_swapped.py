"""WrongValues: weights are swapped"""

import jax


def moving_average(xs, alpha):
    def step(y, x):
        new = alpha * y + (1 - alpha) * x
        return new, new

    return jax.lax.scan(step, xs[0], xs)[1]
