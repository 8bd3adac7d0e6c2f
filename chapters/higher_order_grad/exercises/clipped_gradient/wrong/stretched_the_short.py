"""WrongValues: short gradients are stretched"""

import jax
import jax.numpy as jnp


def clipped_gradient(loss, params, examples, limit):
    g = jax.vmap(jax.grad(loss), (None, 0))(params, examples)
    lengths = jnp.linalg.norm(g, axis=1, keepdims=True)
    return (g * limit / lengths).mean(0)
