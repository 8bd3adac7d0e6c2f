"""Gather to the roads, compute there, and scatter back to the junctions. Without the two `maximum`s this is
the Laplacian's product. With them it is not linear, so no matrix could do it.
"""

import jax.numpy as jnp


def gross_outflow(edges, conductances, levels):
    a, b = edges.T
    flows = conductances * (levels[a] - levels[b])
    leaving = jnp.zeros_like(levels).at[a].add(jnp.maximum(flows, 0))
    return leaving.at[b].add(jnp.maximum(-flows, 0))
