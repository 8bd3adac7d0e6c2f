"""WrongValues: very small"""

import jax
import jax.numpy as jnp


def backward(limit, weights):
    norm = jnp.sqrt(sum(jnp.sum(leaf**2) for leaf in jax.tree.leaves(weights)))
    scale = jnp.minimum(1, limit / (norm + 1e-6))
    return jax.tree.map(lambda leaf: scale * leaf, weights), None


gradient_valve = jax.custom_vjp(lambda tree, limit: tree)
gradient_valve.defvjp(lambda tree, limit: (tree, limit), backward)
