"""WrongValues: Each leaf is limited"""

import jax
import jax.numpy as jnp


def backward(limit, weights):
    return jax.tree.map(lambda w: w * limit / jnp.maximum(jnp.linalg.norm(w), limit), weights), None


gradient_valve = jax.custom_vjp(lambda tree, limit: tree)
gradient_valve.defvjp(lambda tree, limit: (tree, limit), backward)
