"""BrokenRule: ran `estimate`"""

import jax
import jax.numpy as jnp


def reading_or_estimate(r, e, h):
    return jax.lax.cond(jnp.isnan(r), lambda x: x, lambda x: r, e(h))
