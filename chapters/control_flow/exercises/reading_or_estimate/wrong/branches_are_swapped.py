"""WrongValues: branches swapped"""

import jax
import jax.numpy as jnp


def reading_or_estimate(reading, estimate, history):
    return jax.lax.cond(jnp.isnan(reading), lambda: reading, lambda: estimate(history))
