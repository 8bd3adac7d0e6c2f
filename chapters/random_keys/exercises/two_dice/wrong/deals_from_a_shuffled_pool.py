"""BrokenRule: shuffled pool"""

import jax
import jax.numpy as jnp


def two_dice(key, n):
    pool = jnp.tile(jnp.arange(1, 7), n)
    return [jax.random.permutation(part, pool)[:n] for part in jax.random.split(key)]
