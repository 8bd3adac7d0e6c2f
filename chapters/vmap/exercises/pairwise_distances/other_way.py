"""Broadcast (n, 1, d) against (1, m, d). This is the program that the two `vmap`s write."""

import jax.numpy as jnp


def pairwise_distances(xs, ys):
    return jnp.linalg.norm(xs[:, None, :] - ys[None, :, :], axis=-1)
