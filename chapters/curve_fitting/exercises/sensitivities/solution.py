"""The Jacobian with respect to a pytree has that pytree's structure, so `tree.map` pairs each parameter
with its own column. Every result is in the curve's units, so they can be compared.
"""

import jax
import jax.numpy as jnp


def sensitivities(model, params, x):
    columns = jax.jacfwd(model)(params, x)
    return jax.tree.map(lambda p, column: jnp.sqrt(jnp.mean((p * column) ** 2)), params, columns)
