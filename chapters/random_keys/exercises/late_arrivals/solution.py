"""The draw is now an operation on an argument, so `jit` records it. One key fills a shape."""

import jax


def late_arrivals(key, scheduled, mean_delay):
    return scheduled + mean_delay * jax.random.exponential(key, scheduled.shape)
