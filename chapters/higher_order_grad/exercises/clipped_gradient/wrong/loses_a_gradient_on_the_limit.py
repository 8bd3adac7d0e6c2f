"""WrongValues: exactly `limit`"""

import jax
import jax.numpy as jnp


def clipped_gradient(loss, params, examples, limit):
    g = jax.vmap(jax.grad(loss), (None, 0))(params, examples)
    lengths = jnp.linalg.norm(g, axis=1, keepdims=True)
    return jnp.select([lengths < limit, lengths > limit], [g, g * limit / lengths]).mean(0)
