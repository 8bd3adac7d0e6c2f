"""BrokenRule: as a traced argument"""

import jax


def score_entries(s, e, b):
    return [jax.jit(lambda km: s(km, b))(float(km)) for km in e]
