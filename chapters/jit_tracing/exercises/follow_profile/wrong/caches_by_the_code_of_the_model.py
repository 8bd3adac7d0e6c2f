"""BrokenRule: gave 140, 100 and 120"""

import jax


compiled = {}


def follow_profile(model, profile):
    fast = compiled.setdefault(model.__code__, jax.jit(model))
    return lambda km: fast(km, profile["kg"])
