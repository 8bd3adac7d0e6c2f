"""BrokenRule: 'scale': ()"""

import jax
import jax.numpy as jnp


def zeros_from_shapes(s):
    return jax.tree.map(jnp.zeros, s, is_leaf=lambda n: isinstance(n, tuple) and len(n) > 0)
