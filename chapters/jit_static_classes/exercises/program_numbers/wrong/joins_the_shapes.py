"""WrongValues: in two ways"""

import jax


def program_numbers(calls):
    numbers, used = {}, []
    for static, tree in calls:
        leaves, structure = jax.tree.flatten(tree)
        lengths = tuple(length for leaf in leaves for length in leaf.shape)
        key = (static, structure, lengths, tuple(leaf.dtype for leaf in leaves))
        used.append(numbers.setdefault(key, len(numbers)))
    return used
