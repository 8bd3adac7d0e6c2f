"""BrokenRule: 257 entries"""

import jax
import numpy as np


@jax.jit(static_argnames="score")
def score_all(score, kms, bonus):
    return jax.vmap(score, in_axes=(0, None))(kms, bonus)


def score_entries(score, entries, bonus):
    kms = np.resize(np.array(entries, np.float32), 64)
    return list(np.asarray(score_all(score, kms, np.float32(bonus)))[: len(entries)])
