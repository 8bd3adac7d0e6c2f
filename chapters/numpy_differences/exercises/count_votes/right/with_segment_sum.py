import jax
import jax.numpy as jnp


def count_votes(v, n):
    return jax.ops.segment_sum(jnp.ones_like(v), v, n)
