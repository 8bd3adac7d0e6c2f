"""WrongValues: wanted = -inf"""

import jax
import jax.numpy as jnp


def reading_or_estimate(r, e, h):
    return jax.lax.cond(jnp.isfinite(r), lambda: r, lambda: e(h))
