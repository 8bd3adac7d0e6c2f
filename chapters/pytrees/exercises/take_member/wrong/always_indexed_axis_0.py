"""WrongValues: always indexes axis 0"""

import jax


def take_member(b, axes, i):
    return jax.tree.map(
        lambda a, part: jax.tree.map(lambda x: x if a is None else x[i], part),
        axes,
        b,
        is_leaf=lambda n: n is None,
    )
