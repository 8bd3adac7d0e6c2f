"""WrongValues: leaves out only the biases"""

import jax
import jax.numpy as jnp


def weight_penalty(t):
    return sum(
        jnp.sum(x**2) for p, x in jax.tree.leaves_with_path(t) if p and p[-1] != jax.tree_util.DictKey("b")
    )
