"""Flatten the tree outside the rule, and let JAX differentiate that part. `jax.custom_gradient` is a short
form of `custom_vjp`, in which the function returns its own backward rule.
"""

import jax
import jax.numpy as jnp
from jax.flatten_util import ravel_pytree


@jax.custom_gradient
def vector_valve(vector, limit):
    def backward(weights):
        norm = jnp.linalg.norm(weights)
        return jnp.where(norm > limit, weights * limit / norm, weights), jnp.zeros_like(limit)

    return vector, backward


def gradient_valve(tree, limit):
    vector, unravel = ravel_pytree(tree)
    return unravel(vector_valve(vector, limit))
