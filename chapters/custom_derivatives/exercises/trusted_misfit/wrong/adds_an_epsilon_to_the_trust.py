"""WrongValues: very large"""

import jax
import jax.numpy as jnp


def trusted_misfit(levels, readings):
    errors = levels - readings
    trust = jax.lax.stop_gradient(1 / (1 + errors**2))
    return jnp.sum(trust * errors**2) / (jnp.sum(trust) + 1e-8)
