"""Pass `history` through `cond`. Both branches receive it, so the second must ignore it."""

import jax
import jax.numpy as jnp


def reading_or_estimate(reading, estimate, history):
    return jax.lax.cond(jnp.isnan(reading), estimate, lambda _: reading, history)
