"""A NumPy generator called in a scan body gives the same step every time."""

import jax.numpy as jnp
import numpy as np
from jax import lax

KIND = "side-effect"
SILENT = True


def broken():
    rng = np.random.default_rng(0)

    def walk(start):
        def step(x, _):
            x = x + rng.standard_normal()  # <- here
            return x, x

        return lax.scan(step, start, length=6)[1]

    return walk, (jnp.float32(0),)


def fixed():
    rng = np.random.default_rng(0)

    def walk(start):
        def step(x, kick):
            x = x + kick
            return x, x

        return lax.scan(step, start, rng.standard_normal(6, np.float32))[1]

    return walk, (jnp.float32(0),)
