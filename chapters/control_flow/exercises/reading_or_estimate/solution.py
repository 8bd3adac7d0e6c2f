"""`estimate` is traced whatever the reading, but its operations sit in a branch that is skipped."""

import jax
import jax.numpy as jnp


def reading_or_estimate(reading, estimate, history):
    return jax.lax.cond(jnp.isnan(reading), lambda: estimate(history), lambda: reading)
