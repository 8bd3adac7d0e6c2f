"""NotFinite: 0 / 0 is NaN"""

import jax
import jax.numpy as jnp


def backward(limit, weights):
    norm = jnp.sqrt(sum(jnp.sum(leaf**2) for leaf in jax.tree.leaves(weights)))
    each = lambda change: jax.tree.map(change, weights)
    return each(lambda w: w / norm * jnp.minimum(norm, limit)), None


gradient_valve = jax.custom_vjp(lambda tree, limit: tree)
gradient_valve.defvjp(lambda tree, limit: (tree, limit), backward)
