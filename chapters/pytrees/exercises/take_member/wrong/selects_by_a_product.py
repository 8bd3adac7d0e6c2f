"""NotFinite: must not affect any other"""

import jax
import jax.numpy as jnp


def take_member(batch, axes, index):
    def take(leaf, axis):
        return jnp.moveaxis(leaf, axis, -1) @ jax.nn.one_hot(index, leaf.shape[axis])

    def take_all(axis, part):
        return part if axis is None else jax.tree.map(lambda leaf: take(leaf, axis), part)

    return jax.tree.map(take_all, axes, batch, is_leaf=lambda node: node is None)
