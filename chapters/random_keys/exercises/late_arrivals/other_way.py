"""Bend uniform numbers into exponential ones yourself. Its digits need not be the same."""

import jax
import jax.numpy as jnp


def late_arrivals(key, scheduled, mean_delay):
    return scheduled - mean_delay * jnp.log1p(-jax.random.uniform(key, scheduled.shape))
