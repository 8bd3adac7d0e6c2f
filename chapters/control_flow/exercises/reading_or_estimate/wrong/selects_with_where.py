"""BrokenRule: ran `estimate`"""

import jax.numpy as jnp


def reading_or_estimate(r, e, h):
    return jnp.where(jnp.isnan(r), e(h), r)
