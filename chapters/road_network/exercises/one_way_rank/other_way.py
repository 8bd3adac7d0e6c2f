"""Use a matrix of roads, and count the drivers at the dead ends separately."""

import jax
import jax.numpy as jnp
from jax.experimental.sparse import BCOO


def one_way_rank(edges, start, damping, steps):
    n = len(start)
    roads = BCOO((jnp.ones(len(edges)), edges), shape=(n, n))
    exits = roads @ jnp.ones(n)

    def step(x, _):
        stuck = jnp.sum(x, where=exits == 0)
        moved = roads.T @ (x / jnp.maximum(exits, 1)) + stuck / n
        return damping * moved + (1 - damping) / n, None

    return jax.lax.scan(step, start, length=steps)[0]
