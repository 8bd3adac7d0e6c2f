"""WrongValues: Only `None` marks"""

import jax
import jax.numpy as jnp


def fill_missing(saved, defaults):
    def choose(old, default):
        return default if old is None else jnp.where(jnp.isnan(old), default, old)

    return jax.tree.map(choose, saved, defaults, is_leaf=lambda node: node is None)
