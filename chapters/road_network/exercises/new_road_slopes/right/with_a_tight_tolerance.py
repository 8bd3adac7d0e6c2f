import jax
import jax.numpy as jnp


def new_road_slopes(matrix, source, target, candidates):
    current = jnp.zeros(matrix.shape[0]).at[source].set(1).at[target].set(-1)
    v, _ = jax.scipy.sparse.linalg.cg(lambda v: matrix @ v, current, tol=1e-6, maxiter=len(current))
    return -((v[candidates[:, 0]] - v[candidates[:, 1]]) ** 2)
