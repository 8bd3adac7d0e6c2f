"""Slicing a window at the loop index fails inside fori_loop."""

import jax.numpy as jnp
from jax import lax

SOURCE = "https://github.com/jax-ml/jax/issues/2323"
KIND = "traced-shape"
SILENT = False


def broken():
    def wettest_spell(rain):
        def consider(day, record):
            spell = rain[day : day + 3]  # <- here
            return jnp.maximum(record, spell.sum())

        return lax.fori_loop(0, rain.size - 2, consider, 0.0)

    return wettest_spell, (jnp.array([0.0, 2.0, 5.0, 1.0, 0.0, 3.0]),)


def fixed():
    def wettest_spell(rain):
        def consider(day, record):
            spell = lax.dynamic_slice_in_dim(rain, day, 3)
            return jnp.maximum(record, spell.sum())

        return lax.fori_loop(0, rain.size - 2, consider, 0.0)

    return wettest_spell, (jnp.array([0.0, 2.0, 5.0, 1.0, 0.0, 3.0]),)
