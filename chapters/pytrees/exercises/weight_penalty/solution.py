"""The loop and the `if` run during tracing, and the program is left with one sum for each weight. Comparing
whole keys is safer than searching the path's text, where "raw" has a w too.
"""

import jax
import jax.numpy as jnp


def weight_penalty(params):
    total = 0.0
    for path, leaf in jax.tree.leaves_with_path(params):
        if path and path[-1] == jax.tree_util.DictKey("w"):
            total += jnp.sum(leaf**2)
    return total
