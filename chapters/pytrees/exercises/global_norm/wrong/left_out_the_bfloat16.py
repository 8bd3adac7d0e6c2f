"""WrongValues: leaves out the bfloat16"""

import jax
import jax.numpy as jnp
import numpy as np


def global_norm(t):
    return jnp.sqrt(
        sum(
            jnp.sum(jnp.square(x))
            for x in jax.tree.leaves(t)
            if np.issubdtype(jnp.result_type(x), np.floating)
        )
    )
