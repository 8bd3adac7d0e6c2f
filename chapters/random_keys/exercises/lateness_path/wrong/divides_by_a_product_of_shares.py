"""BrokenRule: expected a finite number"""

import jax
import jax.numpy as jnp


def lateness_path(key, shares):
    kept = jnp.cumprod(jnp.maximum(shares, 1e-6))
    return kept * jnp.cumsum(jax.random.normal(key, shares.shape) / kept)
