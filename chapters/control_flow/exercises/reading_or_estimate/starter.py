import jax.numpy as jnp


def reading_or_estimate(reading, estimate, history):
    if jnp.isnan(reading):
        return estimate(history)
    return reading
