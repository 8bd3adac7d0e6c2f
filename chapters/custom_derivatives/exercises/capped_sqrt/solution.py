"""The slope reaches 10 where the root is 0.05, so a floor under the root caps it, with no division by zero.
The tangent is only multiplied, so JAX can reverse the rule.
"""

import jax
import jax.numpy as jnp


@jax.custom_jvp
def capped_sqrt(x):
    return jnp.sqrt(x)


@capped_sqrt.defjvp
def capped_sqrt_jvp(primals, tangents):
    (x,), (dx,) = primals, tangents
    y = capped_sqrt(x)
    return y, 0.5 / jnp.maximum(y, 0.05) * dx
