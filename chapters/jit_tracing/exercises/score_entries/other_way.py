"""A function can be a static argument. Weak floats serve as well, so long as all are weak."""

import jax


@jax.jit(static_argnames="score")
def apply_score(score, km, bonus):
    return score(km, bonus)


def score_entries(score, entries, bonus):
    return [apply_score(score, float(km), float(bonus)) for km in entries]
