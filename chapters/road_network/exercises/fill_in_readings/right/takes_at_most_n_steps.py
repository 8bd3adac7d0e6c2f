import jax
import jax.numpy as jnp


def fill_in_readings(matrix, known, readings):
    given, mask = jnp.where(known, readings, 0), lambda x: jnp.where(known, 0, x)
    b = mask(-(matrix @ given))
    return given + jax.scipy.sparse.linalg.cg(lambda x: mask(matrix @ mask(x)), b, maxiter=len(b))[0]
