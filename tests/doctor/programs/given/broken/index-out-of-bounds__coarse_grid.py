"""A coarse map indexed with fine-grid coordinates repeats its edge values under jit."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/jax-ml/jax/issues/3989"
KIND = "index-out-of-bounds"
SILENT = True


def broken():
    def lookup(tax_map, rows, cols):
        return tax_map[rows, cols]  # <- here

    @jax.jit
    def tax_due(land_value, tax_map):
        rows, cols = jnp.indices(land_value.shape)
        return land_value * lookup(tax_map, rows, cols)

    return tax_due, (jnp.ones((4, 4)), jnp.array([[0.1, 0.2], [0.3, 0.4]]))


def fixed():
    def lookup(tax_map, rows, cols):
        return tax_map[rows // 2, cols // 2]

    @jax.jit
    def tax_due(land_value, tax_map):
        rows, cols = jnp.indices(land_value.shape)
        return land_value * lookup(tax_map, rows, cols)

    return tax_due, (jnp.ones((4, 4)), jnp.array([[0.1, 0.2], [0.3, 0.4]]))
