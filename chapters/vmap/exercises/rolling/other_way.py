"""Gather all the windows into shape (b, windows, width), and peel off two axes."""

import jax
import jax.numpy as jnp


def rolling(f, signals, width):
    starts = jnp.arange(signals.shape[1] - width + 1)
    windows = signals[:, starts[:, None] + jnp.arange(width)]
    return jax.vmap(jax.vmap(f))(windows)
