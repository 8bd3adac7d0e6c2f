"""Under `vmap` every branch runs anyway. NumPy's `select` says so, and has a default."""

import jax.numpy as jnp


def boiler_outputs(modes, insides):
    outputs = [jnp.where(insides < 5, 3.0, 0.0), jnp.maximum(20 - insides, 0.0), 8.0]
    return jnp.select([modes == 0, modes == 1, modes == 2], outputs, default=0.0)
