import jax
import jax.numpy as jnp
from jax import jit


def fixed():
    def f(h, s, r):
        return jax.ops.segment_sum(h[s], r, 3, mode="drop")

    return jit(f), (jnp.ones((3, 2)), jnp.array([0, 1, 3]), jnp.array([1, 2, 3]))
