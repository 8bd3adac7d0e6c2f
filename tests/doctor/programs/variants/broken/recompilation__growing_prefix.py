"""A decoder passes an ever longer prefix to a jitted function."""

import jax
import numpy as np

KIND = "recompilation"
SILENT = True


def broken():
    @jax.jit
    def next_token(tokens):
        return (3 * tokens.sum() + 1) % 11

    def generate(first):
        tokens = np.zeros(13, np.int32)
        tokens[0] = first
        for n in range(1, 13):
            tokens[n] = next_token(tokens[:n])  # <- here
        return tokens

    return generate, (4,)


def fixed():
    @jax.jit
    def next_token(tokens):
        return (3 * tokens.sum() + 1) % 11

    def generate(first):
        tokens = np.zeros(13, np.int32)
        tokens[0] = first
        for n in range(1, 13):
            tokens[n] = next_token(tokens.copy())
        return tokens

    return generate, (4,)
