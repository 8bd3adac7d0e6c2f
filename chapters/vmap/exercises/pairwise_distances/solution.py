"""The inner `vmap` takes one x to every y, which is a row of the table. The outer one makes a row for every
x. Subtracting before squaring gives exactly 0 for equal points.
"""

import jax
import jax.numpy as jnp


def distance(x, y):
    return jnp.sqrt(jnp.sum((x - y) ** 2))


def pairwise_distances(xs, ys):
    row = jax.vmap(distance, in_axes=(None, 0))
    return jax.vmap(row, in_axes=(0, None))(xs, ys)
