"""WrongValues: that *leave* it"""

import jax
import jax.numpy as jnp


def one_way_rank(edges, start, damping, steps):
    tails, heads = edges.T
    exits = jnp.zeros(len(start), jnp.uint8).at[tails].add(1)

    def step(_, x):
        driven = jnp.zeros_like(x).at[heads].add(damping * x[tails] / exits[tails])
        return driven + (1 - driven.sum()) / len(x)

    return jax.lax.fori_loop(0, steps, step, start)
