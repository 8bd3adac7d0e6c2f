"""WrongValues: which leaf has which shape"""

import jax


def program_numbers(calls):
    seen = {}
    keys = [
        (static, structure, *sorted(str(jax.typeof(x)) for x in leaves))
        for static, tree in calls
        for leaves, structure in [jax.tree.flatten(tree)]
    ]
    return [seen.setdefault(key, len(seen)) for key in keys]
