"""WrongValues: Multiply each column"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnums=0)
def sensitivities(model, params, x):
    columns = jax.jacfwd(model)(params, x)
    return {name: jnp.sqrt(jnp.mean(c**2)) for (name, p), c in zip(params.items(), map(columns.get, params))}
