"""BrokenRule: 65.0 baked in"""

import jax


def follow_profile(m, p):
    return lambda km: jax.jit(m, static_argnums=1)(km, p["kg"])
