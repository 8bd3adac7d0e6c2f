"""WrongValues: old velocity"""

import jax


def faster(v, g):
    return jax.tree.map(lambda v, g: 0.9 * v + g, v, g)


def momentum_step(p, v, g, r):
    return jax.tree.map(lambda p, v: p - r * v, p, v), faster(v, g)
