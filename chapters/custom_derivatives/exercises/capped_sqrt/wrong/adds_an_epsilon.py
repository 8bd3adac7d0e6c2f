"""WrongValues: very small"""

import jax
import jax.numpy as jnp


capped_sqrt = jax.custom_jvp(lambda x: jnp.sqrt(x + 1e-12))
capped_sqrt.defjvps(lambda dx, y, x: jnp.minimum(0.5 / y, 10) * dx)
