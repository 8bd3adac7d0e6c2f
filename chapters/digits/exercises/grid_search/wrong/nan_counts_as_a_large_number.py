"""WrongValues: very large"""

import jax
import jax.numpy as jnp


def grid_search(score, options):
    grid = dict(zip(options, (table.ravel() for table in jnp.meshgrid(*options.values()))))
    winner = jnp.nan_to_num(jax.vmap(score)(grid), nan=1e9).argmin()
    return {name: values[winner] for name, values in grid.items()}
