import jax
import jax.numpy as jnp


def fill_in_readings(a, known, readings):
    given = jnp.where(known, readings, 0)
    return jax.scipy.sparse.linalg.cg(lambda x: jnp.where(known, x, a @ x), given, x0=given)[0]
