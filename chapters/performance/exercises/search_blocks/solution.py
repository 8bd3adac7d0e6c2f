"""Inside a block the work is regular, which suits the compiler and a GPU. Between blocks the loop can stop.
It wastes at most one block, and pays the loop's overhead once a block and not once a sample.
"""

import jax
import jax.numpy as jnp


def search_blocks(read, count, limit):
    def unfinished(state):
        i, found = state
        return (i < count) & (found < 0)

    def look(state):
        i, _ = state
        above = read(i) > limit
        return i + 1, jnp.where(above.any(), i * len(above) + above.argmax(), -1)

    return jax.lax.while_loop(unfinished, look, (0, -1))[1]
