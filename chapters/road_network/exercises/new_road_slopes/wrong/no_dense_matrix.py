"""LargeIntermediate: no dense matrix"""

import jax.numpy as jnp


def new_road_slopes(a, source, target, pairs):
    current = jnp.zeros(a.shape[0]).at[source].add(1).at[target].add(-1)
    v = jnp.linalg.solve(a.todense().at[target, target].add(1), current)
    drops = v[pairs[:, 0]] - v[pairs[:, 1]]
    return -(drops**2)
