"""A NumPy tariff table is indexed by the counter of a fori_loop."""

import jax.numpy as jnp
import numpy as np
from jax import lax

KIND = "numpy-on-tracer"
SILENT = False


def broken():
    tariff = np.array([0.1, 0.1, 0.3, 0.2], np.float32)

    def bill(usage):
        def hour(h, total):
            return total + tariff[h] * usage[h]  # <- here

        return lax.fori_loop(0, 4, hour, 0.0)

    return bill, (jnp.arange(4.0),)


def fixed():
    tariff = jnp.array([0.1, 0.1, 0.3, 0.2])

    def bill(usage):
        def hour(h, total):
            return total + tariff[h] * usage[h]

        return lax.fori_loop(0, 4, hour, 0.0)

    return bill, (jnp.arange(4.0),)
