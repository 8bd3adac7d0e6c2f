"""The entries of one draw are independent, so one call needs no split at all."""

import jax


def two_dice(key, n):
    return jax.random.randint(key, (2, n), 1, 7)
