"""WrongValues: must be NaN too"""

import jax
import jax.numpy as jnp


def floats(t):
    return [jnp.asarray(x) for x in jax.tree.leaves(t) if jnp.issubdtype(jnp.result_type(x), jnp.floating)]


def global_norm(t):
    return jnp.sqrt(sum(jnp.nansum(x**2) for x in floats(t)))
