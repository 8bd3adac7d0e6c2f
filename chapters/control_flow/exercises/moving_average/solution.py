"""Starting from x₀, the first step gives α·x₀ + (1 − α)·x₀, which is x₀. No case is special."""

import jax


def moving_average(xs, alpha):
    def step(y, x):
        y = alpha * x + (1 - alpha) * y
        return y, y

    _, ys = jax.lax.scan(step, xs[0], xs)
    return ys
