import jax
import jax.numpy as jnp
from jax.flatten_util import ravel_pytree


def floats(t):
    return [jnp.asarray(x) for x in jax.tree.leaves(t) if jnp.issubdtype(jnp.result_type(x), jnp.floating)]


def global_norm(t):
    return jnp.linalg.norm(ravel_pytree(floats(t))[0])
