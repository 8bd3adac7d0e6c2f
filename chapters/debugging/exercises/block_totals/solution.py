"""`dynamic_slice` must return `width` entries, so it moves a start that is too late. With zeros on the end,
every slice fits where it was asked for, and the zeros add nothing.
"""

import jax
import jax.numpy as jnp


def block_totals(flows, width):
    padded = jnp.pad(flows, (0, -len(flows) % width))

    def total(start):
        return jax.lax.dynamic_slice(padded, (start,), (width,)).sum()

    return jax.vmap(total)(jnp.arange(0, len(flows), width))
