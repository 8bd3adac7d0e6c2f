"""BrokenRule: wrong structure"""

import jax
import jax.numpy as jnp


def zeros_from_shapes(s):
    return jax.tree.map(jnp.zeros_like, s, is_leaf=lambda n: isinstance(n, int))
