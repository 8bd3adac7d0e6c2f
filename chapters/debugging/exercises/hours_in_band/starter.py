import jax


def hours_in_band(levels, low, high):
    def is_fine(level):
        return low <= level <= high

    def count(row):
        return jax.vmap(is_fine)(row).sum()

    return jax.vmap(count)(levels)
