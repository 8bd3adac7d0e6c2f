"""WrongValues: Has your solver converged"""

import jax
import jax.numpy as jnp


def fill_in_readings(matrix, known, readings):
    given, mask = jnp.where(known, readings, 0), lambda x: jnp.where(known, 0, x)
    rest, _ = jax.scipy.sparse.linalg.cg(
        lambda x: mask(matrix @ mask(x)), mask(-(matrix @ given)), maxiter=200
    )
    return given + rest
