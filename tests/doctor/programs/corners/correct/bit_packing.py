import jax.numpy as jnp
from jax import jit


def fixed():
    def f(q):
        return ((q[::2] & 15) | (q[1::2] << 4)).astype(jnp.uint8)

    return jit(f), (jnp.array([-3, 7, 2, -8], jnp.int8),)
