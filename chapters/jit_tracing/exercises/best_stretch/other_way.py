"""Even `seconds` can be traced, if you keep all n stretches and mask those that overrun."""

import jax
import jax.numpy as jnp


@jax.jit(static_argnames="unit")
def best_stretch(metres, seconds, unit, limit):
    ends = jnp.arange(len(metres)) + seconds
    speeds = {"m/s": 1, "km/h": 3.6}[unit] * (metres[ends] - metres) / seconds
    allowed = (ends < len(metres)) & (speeds <= jnp.where(limit > 0, limit, jnp.inf))
    return jnp.where(allowed, speeds, 0).max()
