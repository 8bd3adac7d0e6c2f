"""The devices take turns to tell all the others, by a `psum` to which the rest add zeros. A loop's carry
must keep its type, so `pcast` marks the starting zeros as varying.
"""

import jax
import jax.numpy as jnp


def rank_block(block):
    me = jax.lax.axis_index("batch")

    def take_turn(speaker, ranks):
        heard = jax.lax.psum(jnp.where(me == speaker, block, 0), "batch")
        return ranks + jnp.searchsorted(jnp.sort(heard), block)

    start = jax.lax.pcast(jnp.zeros(len(block), int), "batch", to="varying")
    return jax.lax.fori_loop(0, jax.lax.axis_size("batch"), take_turn, start)
