"""WrongValues: one parameter is 0"""

import jax
import jax.numpy as jnp


def sensitivities(model, params, x):
    columns = jax.jacfwd(model)(params, x)
    return {name: jnp.sqrt(jnp.mean((p * columns[name]) ** 2) + 1e-8) for name, p in params.items()}
