"""WrongShape: applies to every leaf below it"""

import jax


def take_member(batch, axes, index):
    def take(axis, part):
        if axis is None:
            return part
        axis %= jax.tree.leaves(part)[0].ndim
        return jax.tree.map(lambda leaf: leaf[(slice(None),) * axis + (index,)], part)

    return jax.tree.map(take, axes, batch, is_leaf=lambda node: node is None)
