"""Join the leaves into one vector, so that one key and one draw are enough."""

import jax
from jax.flatten_util import ravel_pytree


def tree_dropout(key, tree, rate):
    flat, rebuild = ravel_pytree(tree)
    return rebuild(flat * (jax.random.uniform(key, flat.shape) >= rate) / (1 - rate))
