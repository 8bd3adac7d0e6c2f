"""WrongValues: float32 cannot hold"""

import jax
import jax.numpy as jnp


def fill_missing(saved, defaults):
    def choose(old, default):
        return default if old is None else jnp.asarray(old, jnp.float32)

    return jax.tree.map(choose, saved, defaults, is_leaf=lambda node: node is None)
