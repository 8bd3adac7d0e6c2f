"""WrongValues: the same size or length"""

import jax


def program_numbers(calls):
    numbers, used = {}, []
    for static, tree in calls:
        leaves, structure = jax.tree.flatten(tree)
        key = static, structure, tuple((leaf.size, leaf.dtype) for leaf in leaves)
        used.append(numbers.setdefault(key, len(numbers)))
    return used
