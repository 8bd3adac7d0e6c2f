"""Raised: Under `jit`"""

import jax
import jax.numpy as jnp


def floats(t):
    return [jnp.asarray(x) for x in jax.tree.leaves(t) if jnp.issubdtype(jnp.result_type(x), jnp.floating)]


def global_norm(t):
    return float(sum(jnp.sum(x**2) for x in floats(t))) ** 0.5
