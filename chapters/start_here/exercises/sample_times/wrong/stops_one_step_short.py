"""WrongValues: one step short"""

import jax
import jax.numpy as jnp

sample_times = jax.jit(lambda d, c: jnp.arange(c) * d / c, static_argnums=1)
