"""Code from an older tutorial fails because jax.tree_map is gone."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/Naruki-Ichihara/feax/pull/3"
KIND = "removed-api"
SILENT = False


def broken():
    def double_recipe(recipe):
        return jax.tree_map(lambda grams: 2 * grams, recipe)  # <- here

    return double_recipe, ({"flour": jnp.array(250.0), "butter": jnp.array(100.0)},)


def fixed():
    def double_recipe(recipe):
        return jax.tree.map(lambda grams: 2 * grams, recipe)

    return double_recipe, ({"flour": jnp.array(250.0), "butter": jnp.array(100.0)},)
