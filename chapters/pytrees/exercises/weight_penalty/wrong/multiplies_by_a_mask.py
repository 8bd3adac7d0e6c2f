"""NotFinite: must play no part"""

import jax
import jax.numpy as jnp


def weight_penalty(params):
    mask = jax.tree.map_with_path(lambda path, _: float(path[-1:] == (jax.tree_util.DictKey("w"),)), params)
    return sum(jax.tree.leaves(jax.tree.map(lambda m, x: m * jnp.sum(x**2), mask, params)))
