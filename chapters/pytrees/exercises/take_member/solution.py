"""The outer map pairs each entry of the prefix with all that it covers. The inner one spreads the entry
over those leaves. `vmap` reads `in_axes` in the same way.
"""

import jax
import jax.numpy as jnp


def take_member(batch, axes, index):
    def take(axis, part):
        if axis is None:
            return part
        return jax.tree.map(lambda leaf: jnp.take(leaf, index, axis), part)

    return jax.tree.map(take, axes, batch, is_leaf=lambda node: node is None)
