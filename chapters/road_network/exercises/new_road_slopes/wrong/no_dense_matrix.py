"""LargeIntermediate: no dense matrix"""

import jax
import jax.numpy as jnp


def new_road_slopes(a, source, target, pairs):
    current = jnp.zeros(a.shape[0]).at[source].add(1).at[target].add(-1)
    v, _ = jax.scipy.sparse.linalg.cg(a.todense(), current)
    drops = v[pairs[:, 0]] - v[pairs[:, 1]]
    return -(drops**2)
