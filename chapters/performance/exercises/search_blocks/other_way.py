"""Take every step, but let `cond` skip the reading once the answer is known."""

import jax
import jax.numpy as jnp


def search_blocks(read, count, limit):
    def look(i):
        above = read(i) > limit
        return jnp.where(above.any(), i * len(above) + above.argmax(), -1)

    def step(i, found):
        return jax.lax.cond(found < 0, look, lambda _: found, i)

    return jax.lax.fori_loop(0, count, step, -1)
