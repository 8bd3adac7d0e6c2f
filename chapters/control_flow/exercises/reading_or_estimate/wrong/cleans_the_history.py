"""WrongValues: whatever it is"""

import jax
import jax.numpy as jnp


def reading_or_estimate(reading, estimate, history):
    return jax.lax.cond(jnp.isnan(reading), lambda: estimate(jnp.nan_to_num(history)), lambda: reading)
