"""`limit` travels to the backward rule as a residual, so it may be traced. No forward rule could do this
job: the scale depends on the cotangent, which exists only on the way back.
"""

import jax
import jax.numpy as jnp


@jax.custom_vjp
def gradient_valve(tree, limit):
    return tree


def valve_forward(tree, limit):
    return tree, limit


def valve_backward(limit, weights):
    norm = jnp.sqrt(sum(jnp.sum(leaf**2) for leaf in jax.tree.leaves(weights)))
    scale = limit / jnp.maximum(norm, limit)
    return jax.tree.map(lambda leaf: scale * leaf, weights), None


gradient_valve.defvjp(valve_forward, valve_backward)
