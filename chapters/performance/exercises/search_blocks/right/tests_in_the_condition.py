import jax
import jax.numpy as jnp


def search_blocks(read, count, limit):
    i = jax.lax.while_loop(lambda i: (i < count - 1) & ~(read(i) > limit).any(), lambda i: i + 1, 0)
    a = read(i) > limit
    return jnp.where(a.any(), i * a.size + a.argmax(), -1)
