"""WrongValues: the sum of the leaves' norms"""

import jax
import jax.numpy as jnp


def floats(t):
    return [jnp.asarray(x) for x in jax.tree.leaves(t) if jnp.issubdtype(jnp.result_type(x), jnp.floating)]


def global_norm(t):
    return sum(jnp.linalg.norm(x) for x in floats(t))
