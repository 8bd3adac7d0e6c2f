"""WrongValues: wrong sign"""

import jax
import jax.numpy as jnp


def fill_in_readings(a, known, readings):
    given, mask = jnp.where(known, readings, 0), lambda x: jnp.where(known, 0, x)
    solve = lambda b: jax.scipy.sparse.linalg.cg(lambda x: mask(a @ mask(x)), mask(b))[0]
    return given + solve(a @ given)
