"""The tree of keys makes the leaves independent, and `leaf.shape` does so within a leaf."""

import jax
import jax.numpy as jnp
from jaxbook.chapters.random_keys import split_like


def tree_dropout(key, tree, rate):
    def drop(key, leaf):
        return jnp.where(jax.random.bernoulli(key, rate, leaf.shape), 0, leaf / (1 - rate))

    return jax.tree.map(drop, split_like(key, tree), tree)
