"""BrokenRule: 2 sequential loops"""

import jax
import jax.numpy as jnp


def search_blocks(read, count, limit):
    def look(state):
        i = state[0]
        a = read(i) > limit
        return i + 1, jnp.where(
            a.any(), i * len(a) + jax.lax.while_loop(lambda t: (t < len(a)) & ~a[t], lambda t: t + 1, 0), -1
        )

    return jax.lax.while_loop(lambda s: (s[0] < count) & (s[1] < 0), look, (0, -1))[1]
