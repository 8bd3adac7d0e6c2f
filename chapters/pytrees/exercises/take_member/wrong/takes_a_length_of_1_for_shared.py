"""WrongShape: loses that axis"""

import jax
import jax.numpy as jnp


def take_member(batch, axes, index):
    def take(axis, part):
        def pick(leaf):
            return leaf if axis is None or leaf.shape[axis] == 1 else jnp.take(leaf, index, axis)

        return jax.tree.map(pick, part)

    return jax.tree.map(take, axes, batch, is_leaf=lambda node: node is None)
