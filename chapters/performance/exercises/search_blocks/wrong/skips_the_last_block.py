"""WrongValues: very last sample"""

import jax
import jax.numpy as jnp


def search_blocks(read, count, limit):
    def look(state):
        i = state[0]
        a = read(i) > limit
        return i + 1, jnp.where(a.any(), i * len(a) + a.argmax(), -1)

    return jax.lax.while_loop(lambda s: (s[0] < count - 1) & (s[1] < 0), look, (0, -1))[1]
