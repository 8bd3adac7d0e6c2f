"""NotFinite: joins junction 2 to itself"""

import jax.numpy as jnp


def gross_outflow(edges, conductances, levels):
    a, b = edges.T
    drops = levels[a] - levels[b]
    forwards = (1 + drops / abs(drops)) / 2
    flows = conductances * abs(drops)
    return jnp.zeros_like(levels).at[a].add(forwards * flows).at[b].add((1 - forwards) * flows)
