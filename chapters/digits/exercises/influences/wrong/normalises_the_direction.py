"""NotFinite: its gradient is 0"""

import jax
import jax.numpy as jnp


def influences(loss, params, examples, query):
    gradient = jax.grad(loss)(params, query)
    length = jnp.sqrt(sum(jnp.sum(leaf**2) for leaf in jax.tree.leaves(gradient)))
    unit = jax.tree.map(lambda leaf: leaf / length, gradient)
    return length * jax.jvp(lambda p: jax.vmap(loss, (None, 0))(p, examples), (params,), (unit,))[1]
