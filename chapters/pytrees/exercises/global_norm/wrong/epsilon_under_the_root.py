"""WrongValues: very small"""

import jax
import jax.numpy as jnp


def floats(t):
    return [jnp.asarray(x) for x in jax.tree.leaves(t) if jnp.issubdtype(jnp.result_type(x), jnp.floating)]


def global_norm(t):
    return jnp.sqrt(sum(jnp.sum(x**2) for x in floats(t)) + 1e-12)
