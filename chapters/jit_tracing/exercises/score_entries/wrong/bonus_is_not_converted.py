"""BrokenRule: weak int32[]"""

import jax


def score_entries(s, e, b):
    return [jax.jit(s)(float(km), b) for km in e]
