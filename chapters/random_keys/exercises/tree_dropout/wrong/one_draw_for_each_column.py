"""BrokenRule: [0, 0]` and `result['c']['a'][1, 0]`"""

import jax
from jax import random as r


def tree_dropout(key, tree, rate):
    leaves, structure = jax.tree.flatten(tree)
    return jax.tree.unflatten(
        structure,
        [
            x * r.bernoulli(r.fold_in(key, i), 1 - rate, x.shape[-1:]) / (1 - rate)
            for i, x in enumerate(leaves)
        ],
    )
