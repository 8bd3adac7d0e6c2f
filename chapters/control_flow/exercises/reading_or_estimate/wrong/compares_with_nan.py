"""NotFinite: test with `jnp.isnan`"""

import jax
import jax.numpy as jnp


def reading_or_estimate(r, e, h):
    return jax.lax.cond(r == jnp.nan, lambda: e(h), lambda: r)
