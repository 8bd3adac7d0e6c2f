"""`jax.tree.transpose` turns a tree of pairs inside out, given the outer and inner structures. Splitting
the pairs with `is_leaf` would go wrong when `params` has tuples of its own.
"""

import jax


def momentum_step(params, velocity, gradient, rate):
    def update(p, v, g):
        v = 0.9 * v + g
        return p - rate * v, v

    pairs = jax.tree.map(update, params, velocity, gradient)
    return jax.tree.transpose(jax.tree.structure(params), jax.tree.structure((0, 0)), pairs)
