"""Nest one `vmap` for each key. Work that depends on only some of the settings is then shared."""

import jax
import jax.numpy as jnp


def grid_search(score, options):
    for name in reversed(options):
        score = jax.vmap(score, in_axes=({key: 0 if key == name else None for key in options},))
    losses = score(options)
    position = jnp.unravel_index(jnp.nanargmin(losses), losses.shape)
    return {name: options[name][i] for name, i in zip(options, position)}
