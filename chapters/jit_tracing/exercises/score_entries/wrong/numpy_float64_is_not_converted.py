"""BrokenRule: a weak type differs"""

import jax


def score_entries(score, entries, bonus):
    def as_float(number):
        return number if isinstance(number, float) else float(number)

    return [jax.jit(score)(as_float(km), as_float(bonus)) for km in entries]
