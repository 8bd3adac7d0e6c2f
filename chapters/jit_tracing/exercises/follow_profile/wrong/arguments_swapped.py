"""WrongValues: takes `km` first"""

import jax


def follow_profile(m, p):
    return lambda km: jax.jit(m)(p["kg"], km)
