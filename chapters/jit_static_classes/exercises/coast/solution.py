"""The key now holds `coast`, which is always the same object, and the type of `drag`. A `lambda` inside a
jitted function does no harm, since a hit never reaches the line that makes it.
"""

import jax


@jax.jit
def coast(speeds, drag):
    return jax.lax.fori_loop(0, 100, lambda _, v: v - 0.01 * drag * v**2, speeds)
