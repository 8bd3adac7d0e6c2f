"""A table of totals takes its length from the largest traced label."""

import jax
import jax.numpy as jnp

KIND = "traced-shape"
SILENT = False


def broken():
    def totals(labels, weights):
        empty = jnp.zeros(labels.max() + 1)  # <- here
        return empty.at[labels].add(weights)

    def imbalance(weights, labels):
        return jnp.var(totals(labels, weights))

    return jax.jit(jax.grad(imbalance)), (jnp.arange(4.0), jnp.array([0, 2, 1, 2]))


def fixed():
    def totals(labels, weights):
        empty = jnp.zeros(3)
        return empty.at[labels].add(weights)

    def imbalance(weights, labels):
        return jnp.var(totals(labels, weights))

    return jax.jit(jax.grad(imbalance)), (jnp.arange(4.0), jnp.array([0, 2, 1, 2]))
