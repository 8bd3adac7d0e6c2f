"""WrongValues: even if that is negative"""

import jax
import jax.numpy as jnp


def search_blocks(read, count, limit):
    def step(state):
        i, _ = state
        above = jnp.nan_to_num(read(i)) > limit
        return i + 1, jnp.where(above.any(), i * above.size + above.argmax(), -1)

    return jax.lax.while_loop(lambda s: (s[0] < count) & (s[1] < 0), step, (0, -1))[1]
