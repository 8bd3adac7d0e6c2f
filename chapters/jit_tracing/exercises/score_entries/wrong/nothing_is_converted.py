"""BrokenRule: a weak type differs"""

import jax


def score_entries(s, e, b):
    return [jax.jit(s)(km, b) for km in e]
