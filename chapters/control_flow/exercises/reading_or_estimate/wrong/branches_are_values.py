"""Raised: are functions"""

import jax
import jax.numpy as jnp


def reading_or_estimate(r, e, h):
    return jax.lax.cond(jnp.isnan(r), e(h), r)
