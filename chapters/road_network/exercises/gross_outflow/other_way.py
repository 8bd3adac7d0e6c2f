"""Choose the index in place of the value: each road reports to its higher end."""

import jax
import jax.numpy as jnp


def gross_outflow(edges, conductances, levels):
    a, b = edges.T
    higher = jnp.where(levels[a] > levels[b], a, b)
    return jax.ops.segment_sum(conductances * abs(levels[a] - levels[b]), higher, len(levels))
