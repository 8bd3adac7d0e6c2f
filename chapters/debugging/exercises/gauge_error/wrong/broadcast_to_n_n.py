"""WrongValues: broadcast to (n, n)"""

import jax.numpy as jnp


def gauge_error(v, d):
    return jnp.sqrt(jnp.mean((jnp.polyval(jnp.polyfit(v, d, 1), v) - d[:, None]) ** 2))
