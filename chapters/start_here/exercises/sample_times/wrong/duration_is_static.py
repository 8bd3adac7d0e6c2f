"""Raised: leave it traced"""

import jax
import jax.numpy as jnp

sample_times = jax.jit(lambda d, c: jnp.linspace(0, d, c), static_argnums=(0, 1))
