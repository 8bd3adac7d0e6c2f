"""BrokenRule: with a share of 1 each"""

import jax
import jax.numpy as jnp


def lateness_path(key, shares):
    late, kept = jax.random.normal(key, shares.shape), shares
    for lag in (1, 2, 4, 8, 16, 32, 64, 128):
        if lag < len(shares):
            late = late + kept * jnp.pad(late[:-lag], (lag, 0))
            kept = kept * jnp.pad(kept[:-lag], (lag, 0))
    return late
