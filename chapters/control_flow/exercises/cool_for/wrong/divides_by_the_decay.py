"""NotFinite: round to 0"""

import jax.numpy as jnp


def cool_for(start, outsides, count, rate):
    steps = jnp.arange(len(outsides))
    used = steps < count
    decays = (1 - rate) ** jnp.where(used, steps + 1.0, 0)
    return (1 - rate) ** (1.0 * count) * (start + rate * jnp.sum(jnp.where(used, outsides, 0) / decays))
