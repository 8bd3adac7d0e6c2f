"""BrokenRule: returned 3 as `result['a'][0]`, expected 0 or 4"""

import jax
from jax import random as r


def tree_dropout(key, tree, rate):
    leaves, structure = jax.tree.flatten(tree)
    return jax.tree.unflatten(
        structure, [x * r.bernoulli(r.fold_in(key, i), 1 - rate, x.shape) for i, x in enumerate(leaves)]
    )
