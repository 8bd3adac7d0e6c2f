"""BrokenRule: split the pairs with `is_leaf`"""

import jax


def momentum_step(p, v, g, r):
    pairs = jax.tree.map(lambda p, v, g: (p - r * (0.9 * v + g), 0.9 * v + g), p, v, g)
    return tuple(jax.tree.map(lambda x: x[i], pairs, is_leaf=lambda n: isinstance(n, tuple)) for i in (0, 1))
