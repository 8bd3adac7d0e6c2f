"""WrongValues: not its hash"""

import jax


def program_numbers(calls):
    seen = {}
    keys = [
        hash((static, str(structure), *map(jax.typeof, leaves)))
        for static, tree in calls
        for leaves, structure in [jax.tree.flatten(tree)]
    ]
    return [seen.setdefault(key, len(seen)) for key in keys]
