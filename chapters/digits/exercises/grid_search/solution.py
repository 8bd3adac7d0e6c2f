"""A batch of dicts is a dict of batches, so one `vmap` does for any number of settings. Plain `argmin`
treats NaN as the lowest of all, and would crown a run that had diverged.
"""

import jax
import jax.numpy as jnp


def grid_search(score, options):
    tables = jnp.meshgrid(*options.values())
    grid = {name: table.ravel() for name, table in zip(options, tables)}
    winner = jnp.nanargmin(jax.vmap(score)(grid))
    return {name: values[winner] for name, values in grid.items()}
