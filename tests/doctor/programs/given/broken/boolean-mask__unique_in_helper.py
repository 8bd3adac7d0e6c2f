"""Counting distinct species with jnp.unique fails when the caller is jitted."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/jax-ml/jax/issues/10231"
KIND = "boolean-mask"
SILENT = False


def broken():
    def richness(sightings):
        return jnp.unique(sightings).size  # <- here

    @jax.jit
    def per_hectare(sightings, area):
        return richness(sightings) / area

    return per_hectare, (jnp.array([4, 1, 4, 2]), 2.0)


def fixed():
    def richness(sightings):
        return jnp.sum(jnp.unique(sightings, size=sightings.size, fill_value=-1) >= 0)

    @jax.jit
    def per_hectare(sightings, area):
        return richness(sightings) / area

    return per_hectare, (jnp.array([4, 1, 4, 2]), 2.0)
