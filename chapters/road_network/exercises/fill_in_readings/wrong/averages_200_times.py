"""WrongValues: Has your solver converged"""

import jax
import jax.numpy as jnp


def fill_in_readings(a, known, readings):
    given, mask = jnp.where(known, readings, 0), lambda x: jnp.where(known, 0, x)
    return jax.lax.fori_loop(0, 200, lambda _, x: x - 0.2 * mask(a @ x), given)
