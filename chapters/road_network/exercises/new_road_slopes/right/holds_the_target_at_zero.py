import jax
import jax.numpy as jnp


def new_road_slopes(matrix, source, target, candidates):
    mask = lambda v: v.at[target].set(0)
    current = jnp.zeros(matrix.shape[0]).at[source].set(1)
    v, _ = jax.scipy.sparse.linalg.cg(lambda v: mask(matrix @ mask(v)), current)
    return -(jnp.diff(v[candidates])[:, 0] ** 2)
