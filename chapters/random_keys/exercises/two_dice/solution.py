"""`key` is used once, to split, and each of its children is used once, to draw."""

import jax


def two_dice(key, n):
    first, second = jax.random.split(key)
    return jax.random.randint(first, (n,), 1, 7), jax.random.randint(second, (n,), 1, 7)
