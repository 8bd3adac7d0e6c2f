"""WrongShape: 0 is false"""

import jax
import jax.numpy as jnp


def take_member(b, axes, i):
    return jax.tree.map(
        lambda a, part: jax.tree.map(lambda x: jnp.take(x, i, a) if a else x, part),
        axes,
        b,
        is_leaf=lambda n: n is None,
    )
