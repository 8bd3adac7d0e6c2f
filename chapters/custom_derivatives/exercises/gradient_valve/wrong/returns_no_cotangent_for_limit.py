"""Raised: an entry for `tree`"""

import jax
import jax.numpy as jnp


def backward(limit, weights):
    norm = jnp.sqrt(sum(jnp.sum(leaf**2) for leaf in jax.tree.leaves(weights)))
    each = lambda change: jax.tree.map(change, weights)
    return (each(lambda w: w * jnp.minimum(1, limit / norm)),)


gradient_valve = jax.custom_vjp(lambda tree, limit: tree)
gradient_valve.defvjp(lambda tree, limit: (tree, limit), backward)
