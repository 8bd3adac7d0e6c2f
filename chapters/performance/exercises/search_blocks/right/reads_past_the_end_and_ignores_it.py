import jax
import jax.numpy as jnp


def search_blocks(read, count, limit):
    i = jax.lax.while_loop(lambda i: (i < count) & ~(read(i) > limit).any(), lambda i: i + 1, 0)
    above = read(i) > limit
    return jnp.where(i < count, i * len(above) + above.argmax(), -1)
