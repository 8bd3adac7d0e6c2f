"""The closed form does not mention the road's own conductance, so it holds at 0. It favours long roads,
because a unit of conductance counts the same on any. Divide by the length to be fair.
"""

import jax
import jax.numpy as jnp


def new_road_slopes(matrix, source, target, candidates):
    current = jnp.zeros(matrix.shape[0]).at[source].set(1).at[target].set(-1)
    v, _ = jax.scipy.sparse.linalg.cg(lambda v: matrix @ v, current)
    return -((v[candidates[:, 0]] - v[candidates[:, 1]]) ** 2)
