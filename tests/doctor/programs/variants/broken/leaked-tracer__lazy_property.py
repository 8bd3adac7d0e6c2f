"""A lazily built table is first asked for under jit, and used later."""

import jax
import jax.numpy as jnp
import numpy as np

KIND = "leaked-tracer"
SILENT = False


def broken():
    class Encoder:
        table = None

        def positions(self):
            if self.table is None:
                self.table = jnp.sin(jnp.arange(4.0))  # <- here
            return self.table

    def run(x):
        encoder = Encoder()
        y = jax.jit(lambda x: x + encoder.positions())(x)
        return y - encoder.positions()

    return run, (jnp.ones(4),)


def fixed():
    class Encoder:
        table = None

        def positions(self):
            if self.table is None:
                self.table = np.sin(np.arange(4, dtype="float32"))
            return self.table

    def run(x):
        encoder = Encoder()
        y = jax.jit(lambda x: x + encoder.positions())(x)
        return y - encoder.positions()

    return run, (jnp.ones(4),)
