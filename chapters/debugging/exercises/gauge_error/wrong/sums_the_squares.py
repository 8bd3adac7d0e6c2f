"""WrongValues: Take their mean"""

import jax.numpy as jnp


def gauge_error(v, d):
    return jnp.linalg.norm(jnp.polyval(jnp.polyfit(v, d, 1), v) - d)
