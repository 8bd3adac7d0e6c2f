"""WrongValues: never falls below 0.05"""

import jax
import jax.numpy as jnp


@jax.custom_jvp
def capped_sqrt(x):
    return jnp.sqrt(x)


@capped_sqrt.defjvp
def rule(primals, tangents):
    y = jnp.maximum(jnp.sqrt(primals[0]), 0.05)
    return y, 0.5 / y * tangents[0]
