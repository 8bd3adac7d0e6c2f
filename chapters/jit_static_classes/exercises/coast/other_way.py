"""JAX's `Partial` is a function that is also a pytree, so it need not be static. `slow_down` goes into its
structure, and `drag` is a leaf.
"""

import jax
from jax.tree_util import Partial


def slow_down(drag, v):
    return v - 0.01 * drag * v**2


@jax.jit
def repeat(step, state):
    return jax.lax.fori_loop(0, 100, lambda _, state: step(state), state)


def coast(speeds, drag):
    return repeat(Partial(slow_down, drag), speeds)
