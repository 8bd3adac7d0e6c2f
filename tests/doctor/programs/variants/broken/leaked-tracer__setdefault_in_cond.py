"""A branch records its value in a dictionary of metrics."""

import jax.numpy as jnp
from jax import lax

KIND = "leaked-tracer"
SILENT = True


def broken():
    metrics = {}

    def shrink(g):
        norm = jnp.linalg.norm(g)
        metrics.setdefault("norm", norm)  # <- here
        return g / norm

    def clip(g):
        return lax.cond(jnp.abs(g).max() > 1, shrink, lambda g: g, g)

    return clip, (jnp.array([3.0, 4.0]),)


def fixed():
    metrics = {}

    def shrink(g):
        norm = jnp.linalg.norm(g)
        return g / norm

    def clip(g):
        metrics["norm"] = jnp.linalg.norm(g)
        return lax.cond(jnp.abs(g).max() > 1, shrink, lambda g: g, g)

    return clip, (jnp.array([3.0, 4.0]),)
