"""Raised: TypeError"""

import jax


def follow_profile(model, profile):
    fast = jax.jit(model)
    return lambda km: fast(km, *profile.values())
