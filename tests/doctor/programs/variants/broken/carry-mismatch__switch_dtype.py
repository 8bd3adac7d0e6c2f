"""One branch of a switch returns an integer where the others return floats."""

import jax.numpy as jnp
from jax import lax

KIND = "carry-mismatch"
SILENT = False


def broken():
    def summarise(method, marks):
        return lax.switch(
            method,
            [
                lambda m: m.mean(),
                lambda m: jnp.median(m),
                lambda m: m.max(),  # <- here
            ],
            marks,
        )

    return summarise, (1, jnp.array([4, 9, 7]))


def fixed():
    def summarise(method, marks):
        return lax.switch(
            method,
            [
                lambda m: m.mean(),
                lambda m: jnp.median(m),
                lambda m: m.max().astype(float),
            ],
            marks,
        )

    return summarise, (1, jnp.array([4, 9, 7]))
