"""WrongValues: the norm of every leaf"""

import jax
import jax.numpy as jnp


def global_norm(t):
    return jnp.sqrt(sum(jnp.sum(jnp.square(x)) for x in jax.tree.leaves(t) if True))
