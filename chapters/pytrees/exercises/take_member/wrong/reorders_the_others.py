"""WrongShape: changed their order"""

import jax
import jax.numpy as jnp


def take_member(b, axes, i):
    return jax.tree.map(
        lambda a, part: jax.tree.map(lambda x: x if a is None else jnp.swapaxes(x, a, 0)[i], part),
        axes,
        b,
        is_leaf=lambda n: n is None,
    )
