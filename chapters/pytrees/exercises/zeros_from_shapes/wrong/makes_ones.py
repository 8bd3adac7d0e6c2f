"""WrongValues: returned = 1.0
wanted = 0.0
"""

import jax
import jax.numpy as jnp


def zeros_from_shapes(s):
    return jax.tree.map(jnp.ones, s, is_leaf=lambda n: isinstance(n, tuple))
