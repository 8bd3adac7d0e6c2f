"""WrongValues: Each entry is limited"""

import jax
import jax.numpy as jnp


def backward(limit, weights):
    each = lambda change: jax.tree.map(change, weights)
    return each(lambda w: jnp.clip(w, -limit, limit)), None


gradient_valve = jax.custom_vjp(lambda tree, limit: tree)
gradient_valve.defvjp(lambda tree, limit: (tree, limit), backward)
