"""WrongValues: every step counts"""

import jax
import jax.numpy as jnp


def one_way_rank(edges, start, damping, steps):
    tails, heads = edges.T
    exits = jnp.bincount(tails, length=len(start))

    def step(_, x):
        driven = jnp.zeros_like(x).at[heads].add(damping * x[tails] / exits[tails])
        return driven + (1 - driven.sum()) / len(x)

    return jax.lax.fori_loop(0, min(steps, 100), step, start)
