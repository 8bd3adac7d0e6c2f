"""Map the unwanted leaves to `None`, and they vanish from the list of leaves."""

import jax
import jax.numpy as jnp


def weight_penalty(params):
    def squares(path, leaf):
        return jnp.sum(leaf**2) if jax.tree_util.keystr(path).endswith("['w']") else None

    return sum(jax.tree.leaves(jax.tree.map_with_path(squares, params)))
