from functools import partial

import jax


@partial(jax.jit, static_argnums=0)
def repeat(step, state):
    return jax.lax.fori_loop(0, 100, lambda _, state: step(state), state)


@jax.jit
def coast(speeds, drag):
    return repeat(lambda v: v - 0.01 * drag * v**2, speeds)
