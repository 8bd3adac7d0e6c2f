"""A class attribute that a helper reads is changed between calls."""

import jax
import jax.numpy as jnp

KIND = "stale-capture"
SILENT = True


def broken():
    class Sampling:
        temperature = 1.0

    def soften(logits):
        return logits / Sampling.temperature  # <- here

    probabilities = jax.jit(lambda logits: jax.nn.softmax(soften(logits)))

    def sweep(logits):
        rows = []
        for Sampling.temperature in (1.0, 0.5, 0.1):
            rows.append(probabilities(logits))
        return rows

    return sweep, (jnp.arange(3.0),)


def fixed():
    class Sampling:
        temperature = 1.0

    def soften(logits, temperature):
        return logits / temperature

    probabilities = jax.jit(lambda logits, t: jax.nn.softmax(soften(logits, t)))

    def sweep(logits):
        rows = []
        for Sampling.temperature in (1.0, 0.5, 0.1):
            rows.append(probabilities(logits, Sampling.temperature))
        return rows

    return sweep, (jnp.arange(3.0),)
