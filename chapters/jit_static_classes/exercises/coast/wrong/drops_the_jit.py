"""BrokenRule: Nothing changed between the calls"""

import jax


def repeat(step, state):
    return jax.lax.fori_loop(0, 100, lambda _, state: step(state), state)


def coast(speeds, drag):
    return repeat(lambda v: v - 0.01 * drag * v**2, speeds)
