"""WrongShape: axis 0 of every leaf"""

import jax


def take_member(b, axes, i):
    return jax.tree.map(lambda x: x[i], b)
