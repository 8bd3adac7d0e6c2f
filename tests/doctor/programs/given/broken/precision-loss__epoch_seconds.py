"""Lap times computed from Unix timestamps all come out as zero."""

import jax
import jax.numpy as jnp
import numpy as np

SOURCE = "https://github.com/jax-ml/jax/issues/17319"
KIND = "precision-loss"
SILENT = True


def broken():
    lap_times = jax.jit(jnp.diff)

    def race(stamps):
        return lap_times(stamps)  # <- here

    return race, (1.7e9 + np.array([0.0, 12.5, 26.0]),)


def fixed():
    lap_times = jax.jit(jnp.diff)

    def race(stamps):
        return lap_times(stamps - stamps[0])

    return race, (1.7e9 + np.array([0.0, 12.5, 26.0]),)
