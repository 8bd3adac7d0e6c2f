"""Map coordinates in float64 lose their centimetres on entering JAX."""

import jax
import numpy as np

KIND = "precision-loss"
SILENT = True


def broken():
    northings = 5_411_000.0 + np.array([0.01, 0.06, 0.13, 0.18])

    def settlement():
        marks = jax.device_put(northings)  # <- here
        return marks[1:] - marks[:-1]

    return settlement, ()


def fixed():
    northings = 5_411_000.0 + np.array([0.01, 0.06, 0.13, 0.18])

    def settlement():
        marks = jax.device_put(northings - northings[0])
        return marks[1:] - marks[:-1]

    return settlement, ()
