"""WrongValues: beyond the end of the recording"""

import jax
import jax.numpy as jnp


def search_blocks(read, count, limit):
    def look(state):
        i, found = state
        block = read(i)
        above = block > limit
        return i + 1, jnp.where(above.any(), i * len(block) + above.argmax(), found)

    return jax.lax.while_loop(lambda state: (state[0] <= count) & (state[1] < 0), look, (0, -1))[1]
