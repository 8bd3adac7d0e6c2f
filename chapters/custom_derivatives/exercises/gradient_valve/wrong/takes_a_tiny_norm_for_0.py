"""WrongValues: very small"""

import jax
import jax.numpy as jnp


@jax.custom_vjp
def gradient_valve(tree, limit):
    return tree


def backward(limit, weights):
    norm = jnp.sqrt(sum(jnp.sum(leaf**2) for leaf in jax.tree.leaves(weights)))
    scale = jnp.where(jnp.isclose(norm / limit, 0), 0, jnp.minimum(1, limit / norm))
    return jax.tree.map(lambda leaf: scale * leaf, weights), None


gradient_valve.defvjp(lambda tree, limit: (tree, limit), backward)
