"""WrongValues: other units"""

import jax
import jax.numpy as jnp


@jax.jit
def coast(speeds, drag):
    return jax.lax.fori_loop(0, 100, lambda _, v: jnp.maximum(v - 0.01 * drag * v**2, 1e-6), speeds)
