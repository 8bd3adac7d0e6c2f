"""WrongValues: the last rate"""

import jax
import jax.numpy as jnp


def grid_search(score, options):
    grids = jnp.meshgrid(*options.values(), indexing="ij")
    flat = {name: grid.ravel() for name, grid in zip(options, grids)}
    losses = jax.vmap(score)(flat)
    winner = jnp.argmin(jnp.where(jnp.isnan(losses), jnp.nanmax(losses), losses))
    return {name: values[winner] for name, values in flat.items()}
