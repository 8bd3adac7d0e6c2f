"""`jnp.where` is safe if it removes the NaN before `rate` is multiplied by it."""

import jax
import jax.numpy as jnp


def cool_for(start, outsides, count, rate):
    def step(inside, now):
        outside, measured = now
        return inside + rate * jnp.where(measured, outside - inside, 0), None

    return jax.lax.scan(step, start, (outsides, jnp.arange(len(outsides)) < count))[0]
