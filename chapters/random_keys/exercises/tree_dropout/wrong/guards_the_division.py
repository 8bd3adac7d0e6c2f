"""BrokenRule: divided by 1 − `rate`"""

import jax
import jax.numpy as jnp
from jax.flatten_util import ravel_pytree


def tree_dropout(key, tree, rate):
    flat, rebuild = ravel_pytree(tree)
    return rebuild(jnp.where(jax.random.bernoulli(key, rate, flat.shape), 0, flat / (1 - rate + 1e-6)))
