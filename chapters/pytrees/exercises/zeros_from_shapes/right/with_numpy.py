import jax
import numpy as np


def zeros_from_shapes(s):
    return jax.tree.map(np.zeros, s, is_leaf=lambda n: not isinstance(n, dict | list))
