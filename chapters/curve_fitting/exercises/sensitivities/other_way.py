"""A `jvp` for each parameter, with its own value as the direction, does the multiplying."""

import jax
import jax.numpy as jnp


def sensitivities(model, params, x):
    def size(name):
        value = params[name]
        _, change = jax.jvp(lambda p: model(params | {name: p}, x), (value,), (value,))
        return jnp.sqrt(jnp.mean(change**2))

    return {name: size(name) for name in params}
