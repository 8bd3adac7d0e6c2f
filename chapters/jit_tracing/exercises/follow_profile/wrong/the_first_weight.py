"""WrongValues: the first weight"""

import jax


def follow_profile(m, p):
    return lambda km, kg=p["kg"]: jax.jit(m)(km, kg)
