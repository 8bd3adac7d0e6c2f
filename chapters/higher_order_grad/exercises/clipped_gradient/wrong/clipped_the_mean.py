"""WrongValues: clipped afterwards"""

import jax
import jax.numpy as jnp


def clipped_gradient(loss, params, examples, limit):
    g = jax.vmap(jax.grad(loss), (None, 0))(params, examples)
    return g.mean(0) * jnp.minimum(1, limit / jnp.linalg.norm(g.mean(0)))
