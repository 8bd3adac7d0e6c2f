import math

import jax
import jax.numpy as jnp


def grid_search(score, options):
    shape = [len(values) for values in options.values()]

    def settings(number):
        return {name: options[name][i] for name, i in zip(options, jnp.unravel_index(number, shape))}

    losses = jax.vmap(lambda number: score(settings(number)))(jnp.arange(math.prod(shape)))
    return settings(jnp.where(jnp.isnan(losses), jnp.inf, losses).argmin())
