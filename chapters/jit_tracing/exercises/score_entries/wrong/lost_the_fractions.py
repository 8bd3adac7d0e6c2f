"""WrongValues: lost the fractions"""

import jax


def score_entries(s, e, b):
    return [jax.jit(s)(int(km), int(b)) for km in e]
