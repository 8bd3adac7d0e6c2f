"""WrongValues: No two of these static values"""

import jax


def program_numbers(calls):
    numbers, used = {}, []
    for static, tree in calls:
        leaves, structure = jax.tree.flatten(tree)
        key = f"{static} {structure} {[(leaf.shape, leaf.dtype) for leaf in leaves]}"
        used.append(numbers.setdefault(key, len(numbers)))
    return used
