"""Fold the leaves into a total. The starting value is what makes an empty tree work."""

import jax
import jax.numpy as jnp


def global_norm(tree):
    def add_squares(total, leaf):
        if not jnp.issubdtype(jnp.result_type(leaf), jnp.floating):
            return total
        return total + jnp.sum(jnp.asarray(leaf, float) ** 2)

    return jnp.sqrt(jax.tree.reduce(add_squares, tree, 0.0))
