"""WrongValues: What does your way of choosing do with a NaN?"""

import jax
import jax.numpy as jnp


def grid_search(score, options):
    grid = dict(zip(options, (table.ravel() for table in jnp.meshgrid(*options.values()))))
    winner = jnp.argmin(jax.vmap(score)(grid))
    return jax.tree.map(lambda values: values[winner], grid)
