"""WrongValues: the sum over every leaf"""

import jax
import jax.numpy as jnp


def weight_penalty(t):
    return sum(jnp.sum(x**2) for p, x in jax.tree.leaves_with_path(t) if True)
