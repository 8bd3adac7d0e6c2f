"""The per-example gradients are also the rows of the Jacobian of the vector of losses."""

import jax
import jax.numpy as jnp


def clipped_gradient(loss, params, examples, limit):
    gradients = jax.jacfwd(jax.vmap(loss, in_axes=(None, 0)))(params, examples)
    factors = jnp.minimum(1, limit / jnp.linalg.norm(gradients, axis=1))
    return factors @ gradients / len(examples)
