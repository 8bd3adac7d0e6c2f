"""The dict does the hashing and the comparing. `setdefault` stores a new number only on a miss."""

import jax


def program_numbers(calls):
    numbers, used = {}, []
    for static, tree in calls:
        leaves, structure = jax.tree.flatten(tree)
        key = static, structure, tuple((leaf.shape, leaf.dtype) for leaf in leaves)
        used.append(numbers.setdefault(key, len(numbers)))
    return used
