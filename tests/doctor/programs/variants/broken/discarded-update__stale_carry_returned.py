"""A loop body computes the relaxed distances, and returns the old ones."""

import jax.numpy as jnp
from jax import lax

KIND = "discarded-update"
SILENT = True


def broken():
    def relax(dist, edges):
        def visit(i, dist):
            a, b = edges[i]
            shorter = dist.at[b].min(dist[a] + 1)  # <- here
            return dist

        return lax.fori_loop(0, len(edges), visit, dist)

    return relax, (jnp.array([0.0, 99.0, 99.0]), jnp.array([[0, 1], [1, 2]]))


def fixed():
    def relax(dist, edges):
        def visit(i, dist):
            a, b = edges[i]
            shorter = dist.at[b].min(dist[a] + 1)
            return shorter

        return lax.fori_loop(0, len(edges), visit, dist)

    return relax, (jnp.array([0.0, 99.0, 99.0]), jnp.array([[0, 1], [1, 2]]))
