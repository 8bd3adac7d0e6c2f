"""WrongValues: named tuple"""

import jax


def program_numbers(calls):
    keys = [(static, jax.tree.map(lambda leaf: f"{leaf.dtype}{leaf.shape}", tree)) for static, tree in calls]
    distinct = [key for i, key in enumerate(keys) if key not in keys[:i]]
    return [distinct.index(key) for key in keys]
