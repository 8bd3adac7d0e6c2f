"""WrongValues: the Laplacian's product"""

import jax.numpy as jnp


def gross_outflow(edges, w, x):
    a, b = edges.T
    flows, zeros = w * (x[a] - x[b]), jnp.zeros(len(x))
    return zeros.at[a].add(flows).at[b].add(-flows)
