"""A scan body appends to an outer list, which is stacked after the scan."""

import jax.numpy as jnp
from jax import lax

KIND = "leaked-tracer"
SILENT = False


def broken():
    def trajectory(x):
        history = []

        def step(x, _):
            x = 3.5 * x * (1 - x)
            history.append(x)  # <- here
            return x, None

        lax.scan(step, x, length=5)
        return jnp.stack(history)

    def peak_population(x):
        return 1000 * trajectory(x).max()

    return peak_population, (0.2,)


def fixed():
    def trajectory(x):
        def step(x, _):
            x = 3.5 * x * (1 - x)
            return x, x

        return lax.scan(step, x, length=5)[1]

    def peak_population(x):
        return 1000 * trajectory(x).max()

    return peak_population, (0.2,)
