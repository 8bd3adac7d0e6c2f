"""WrongValues: reading"""

import jax
import jax.numpy as jnp


def reading_or_estimate(reading, estimate, history):
    marked = jnp.where(jnp.isnan(reading), -1, reading)
    return jax.lax.cond(marked == -1, lambda: estimate(history), lambda: reading)
