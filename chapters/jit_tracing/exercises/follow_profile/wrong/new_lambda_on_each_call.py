"""BrokenRule: a new function"""

import jax


def follow_profile(m, p):
    return lambda km: jax.jit(lambda *a: m(*a))(km, p["kg"])
