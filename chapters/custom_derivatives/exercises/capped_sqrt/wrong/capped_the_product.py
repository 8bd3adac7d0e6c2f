"""WrongValues: cap is on the product"""

import jax
import jax.numpy as jnp

capped_sqrt = jax.custom_jvp(lambda x: jnp.sqrt(x))
capped_sqrt.defjvps(lambda dx, y, x: jnp.minimum(0.5 / y * dx, 10))
