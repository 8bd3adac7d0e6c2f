"""BrokenRule: wrong structure"""

import jax


def momentum_step(params, velocity, gradient, rate):
    def update(p, v, g):
        v = 0.9 * v + g
        return p - rate * v, v

    def is_pair(node):
        return type(node) is tuple and len(node) == 2 and not isinstance(node[0], tuple | list | dict)

    pairs = jax.tree.map(update, params, velocity, gradient)
    return tuple(jax.tree.map(lambda pair, i=i: pair[i], pairs, is_leaf=is_pair) for i in (0, 1))
