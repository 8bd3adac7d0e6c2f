"""Build every candidate with a conductance of 0, and let `grad` find the formula."""

import jax
import jax.numpy as jnp


def new_road_slopes(matrix, source, target, candidates):
    a, b = candidates.T
    current = jnp.zeros(matrix.shape[0]).at[source].set(1).at[target].set(-1)

    def resistance(new):
        def multiply(v):
            flows = new * (v[a] - v[b])
            return (matrix @ v).at[a].add(flows).at[b].add(-flows)

        v, _ = jax.scipy.sparse.linalg.cg(multiply, current)
        return v[source] - v[target]

    return jax.grad(resistance)(jnp.zeros(len(candidates)))
