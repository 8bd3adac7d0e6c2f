"""WrongValues: the wrong way"""

import jax
import jax.numpy as jnp


def one_way_rank(edges, x, d, steps):
    (tails, heads), n = edges.T[::-1], len(x)
    exits = jnp.bincount(tails, length=n)
    drive = lambda x: jax.ops.segment_sum((x / exits)[tails], heads, n)
    return jax.lax.fori_loop(0, steps, lambda _, x: d * drive(x) + (1 - d * drive(x).sum()) / n, x)
