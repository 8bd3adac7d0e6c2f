"""WrongValues: for one dtype"""

import jax
import jax.numpy as jnp


def program_numbers(calls):
    seen = {}
    keys = [
        (static, structure, *map(jnp.shape, leaves))
        for static, tree in calls
        for leaves, structure in [jax.tree.flatten(tree)]
    ]
    return [seen.setdefault(key, len(seen)) for key in keys]
