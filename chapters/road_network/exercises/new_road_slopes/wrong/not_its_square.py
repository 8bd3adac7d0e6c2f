"""WrongValues: not its square"""

import jax
import jax.numpy as jnp


def new_road_slopes(a, source, target, pairs):
    dipole = lambda i, j: jnp.zeros(a.shape[0]).at[i].add(1).at[j].add(-1)
    solve = lambda b: jax.scipy.sparse.linalg.cg(lambda v: a @ v, b)[0]
    v = solve(dipole(source, target))
    drops = v[pairs[:, 0]] - v[pairs[:, 1]]
    return -abs(drops)
