"""BrokenRule: gave 140, 100 and 120"""

import jax


def follow_profile(model, profile):
    global fast
    fast = jax.jit(model)
    return lambda km: fast(km, profile["kg"])
