"""Raised: every `jit` that it passes"""

import jax
import jax.numpy as jnp

sample_times = jax.jit(jax.jit(lambda d, c: jnp.linspace(0, d, c)), static_argnums=1)
