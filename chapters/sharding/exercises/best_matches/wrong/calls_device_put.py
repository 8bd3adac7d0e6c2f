"""Raised: no real devices"""

import jax


def best_matches(q, g):
    return (q @ jax.device_put(g, jax.P()).T).max(1)
