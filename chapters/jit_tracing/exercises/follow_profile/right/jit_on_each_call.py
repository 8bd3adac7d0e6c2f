import jax


def follow_profile(m, p):
    return lambda km: float(jax.jit(m)(km, p["kg"]))
