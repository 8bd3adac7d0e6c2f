"""WrongShape: some entries repeat"""

import jax


def score_entries(score, entries, bonus):
    fast = jax.jit(score)
    scores = {km: fast(float(km), float(bonus)) for km in entries}
    return list(scores.values())
