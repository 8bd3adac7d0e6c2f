"""Library routines that pad or clamp their own indices are given points outside the data."""

import jax
import jax.numpy as jnp
from jax.scipy.ndimage import map_coordinates


def fixed():
    @jax.jit
    def resample(y, at):
        grid = jnp.arange(4.0)
        levels = jnp.unique(y, size=6, fill_value=0.0)
        return jnp.interp(at, grid, y), map_coordinates(y, [at], order=1), jnp.searchsorted(grid, at), levels

    return resample, (jnp.array([1.0, 3.0, 3.0, 2.0]), jnp.array([-1.0, 1.5, 7.0]))
