"""WrongValues: one step late"""

import jax


def moving_average(xs, alpha):
    def step(y, x):
        new = alpha * x + (1 - alpha) * y
        return new, y

    return jax.lax.scan(step, xs[0], xs)[1]
