"""Raised: subject = `tree_dropout`"""

import jax
import jax.numpy as jnp


def tree_dropout(key, tree, rate):
    if isinstance(tree, dict):
        return {
            name: tree_dropout(jax.random.fold_in(key, i), tree[name], rate) for i, name in enumerate(tree)
        }
    if isinstance(tree, list | tuple):
        return [tree_dropout(jax.random.fold_in(key, i), child, rate) for i, child in enumerate(tree)]
    return jnp.where(jax.random.bernoulli(key, rate, tree.shape), 0, tree / (1 - rate))
