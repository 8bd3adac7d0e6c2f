"""WrongValues: includes the booleans"""

import jax
import jax.numpy as jnp


def global_norm(t):
    return jnp.sqrt(
        sum(
            jnp.sum(jnp.square(x))
            for x in jax.tree.leaves(t)
            if not jnp.issubdtype(jnp.result_type(x), jnp.integer)
        )
    )
