"""WrongValues: No leaf here"""

import jax
import jax.numpy as jnp


def weight_penalty(params):
    total = 0.0
    for path, leaf in jax.tree.leaves_with_path(params):
        name = jax.tree_util.keystr(path, simple=True, separator="/")
        if name.split("/")[-1] == "w" and isinstance(path[-1], jax.tree_util.DictKey):
            total += jnp.sum(leaf**2)
    return total
