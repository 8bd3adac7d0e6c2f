"""A debug callback appends real values to an outer list and counts every step."""

import jax
import jax.numpy as jnp
from jax import lax


def fixed():
    def run(x):
        log = []

        def record(value):
            log.append(float(value))

        def step(_, x):
            jax.debug.callback(record, x)
            return x / 2

        x = lax.fori_loop(0, 5, step, x)
        jax.effects_barrier()
        return x, len(log)

    return run, (jnp.float32(8),)
