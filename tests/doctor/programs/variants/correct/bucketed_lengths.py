"""Sequences of many lengths are padded to three bucket sizes, so only three compilations happen."""

import jax
import numpy as np


def fixed():
    @jax.jit
    def mean(padded, n):
        return padded.sum() / n

    def means(sequences):
        out = []
        for s in sequences:
            size = next(b for b in (4, 8, 16) if b >= len(s))
            out.append(float(mean(np.pad(s, (0, size - len(s))), len(s))))
        return out

    return means, ([np.arange(n, dtype=np.float32) for n in range(1, 17)],)
