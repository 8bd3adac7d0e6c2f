"""WrongValues: holds the arrays' values"""

import jax


def program_numbers(calls):
    seen = {}
    keys = [(static, str(tree)) for static, tree in calls for leaves, structure in [jax.tree.flatten(tree)]]
    return [seen.setdefault(key, len(seen)) for key in keys]
