"""NotFinite: `fill_value=0`"""

import jax.numpy as jnp


def block_totals(flows, width):
    hours = jnp.arange(0, len(flows), width)[:, None] + jnp.arange(width)
    return jnp.take(flows, hours).sum(axis=1)
