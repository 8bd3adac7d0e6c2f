"""WrongShape: actual has shape ()"""

import jax
import jax.numpy as jnp


def new_road_slopes(matrix, source, target, candidates):
    current = jnp.zeros(matrix.shape[0]).at[source].set(1).at[target].set(-1)
    v, _ = jax.scipy.sparse.linalg.cg(lambda v: matrix @ v, current)
    return -(jnp.diff(v[candidates]).squeeze() ** 2)
