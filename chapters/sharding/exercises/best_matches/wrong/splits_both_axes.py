"""Raised: cannot cut both axes"""

import jax.numpy as jnp


def best_matches(q, g):
    return jnp.dot(q, g.T).max(1)
