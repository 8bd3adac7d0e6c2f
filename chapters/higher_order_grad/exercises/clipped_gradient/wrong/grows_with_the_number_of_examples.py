"""ProgramGrows: over = examples"""

import jax
import jax.numpy as jnp


def clipped_gradient(loss, params, examples, limit):
    g = jax.vmap(jax.grad(loss), (None, 0))(params, examples)
    return sum(r * limit / jnp.maximum(jnp.linalg.norm(r), limit) for r in g) / len(g)
