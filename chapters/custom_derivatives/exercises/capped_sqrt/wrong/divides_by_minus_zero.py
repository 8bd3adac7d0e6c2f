"""NotFinite: which equals 0"""

import jax
import jax.numpy as jnp


@jax.custom_jvp
def capped_sqrt(x):
    return jnp.sqrt(x)


@capped_sqrt.defjvp
def capped_sqrt_jvp(primals, tangents):
    root = capped_sqrt(primals[0])
    return root, jnp.minimum(0.5 / root, 10.0) * tangents[0]
