import jax
import jax.numpy as jnp

SILENT = True
KIND = "index-out-of-bounds"


def broken():
    def f(x, i):
        return jax.ops.segment_sum(x, i, num_segments=2)  # <- here

    return f, (jnp.ones(3), jnp.array([0, 1, 2]))
