"""A chained comparison hides an `and`, which stops early if its left side is false, and so needs a value.
`&` is an array operation: it is traced like any other.
"""

import jax


def hours_in_band(levels, low, high):
    def is_fine(level):
        return (low <= level) & (level <= high)

    def count(row):
        return jax.vmap(is_fine)(row).sum()

    return jax.vmap(count)(levels)
