"""WrongValues: not in alphabetical order"""

import jax
import jax.numpy as jnp


def sensitivities(model, params, x):
    columns = jax.jacfwd(model)(params, x)
    return {name: jnp.sqrt(jnp.mean((params[name] * c) ** 2)) for name, c in zip(params, columns.values())}
