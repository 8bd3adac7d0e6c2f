"""WrongValues: not in alphabetical order"""

import jax
import jax.numpy as jnp


def grid_search(score, options):
    grid = dict(zip(options, (table.ravel() for table in jnp.meshgrid(*jax.tree.leaves(options)))))
    winner = jnp.nanargmin(jax.vmap(score)(grid))
    return {name: values[winner] for name, values in grid.items()}
