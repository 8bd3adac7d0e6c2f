"""`max` and `min` give the same result in any order, so the answer is the same on every device. With
`.set`, a tie would go to whichever write the device happened to make last. A drop that misses reads
nonsense from `largest[cells]`, but the second update ignores it.
"""

import jax.numpy as jnp


def largest_drops(volumes, cells, n):
    on_strip = {"mode": "drop", "wrap_negative_indices": False}
    largest = jnp.zeros(n).at[cells].max(volumes, **on_strip)
    nobody = len(volumes)
    numbers = jnp.where(volumes == largest[cells], jnp.arange(nobody), nobody)
    first = jnp.full(n, nobody).at[cells].min(numbers, **on_strip)
    return jnp.where(first == nobody, -1, first)
