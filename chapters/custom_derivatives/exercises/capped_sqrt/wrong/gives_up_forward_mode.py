"""Raised: gives up forward mode"""

import jax
import jax.numpy as jnp

capped_sqrt = jax.custom_vjp(lambda x: jnp.sqrt(x))
capped_sqrt.defvjp(lambda x: (jnp.sqrt(x),) * 2, lambda y, w: (w * jnp.minimum(0.5 / y, 10),))
