"""Zero probabilities are replaced before the logarithm, so the gradient stays finite."""

import jax
import jax.numpy as jnp


def fixed():
    def entropy(p):
        safe = jnp.where(p > 0, p, 1.0)
        return -jnp.sum(jnp.where(p > 0, p * jnp.log(safe), 0.0))

    return jax.vmap(jax.grad(entropy)), (jnp.array([[0.5, 0.5, 0.0], [0.2, 0.3, 0.5]]),)
