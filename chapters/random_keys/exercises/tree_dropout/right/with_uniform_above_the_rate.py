import jax
import jax.numpy as jnp


def tree_dropout(key, tree, rate):
    leaves, structure = jax.tree.flatten(tree)
    keys = jax.random.split(key, len(leaves))
    kept = [jnp.where(jax.random.uniform(k, x.shape) > rate, x / (1 - rate), 0) for k, x in zip(keys, leaves)]
    return structure.unflatten(kept)
