"""Readings are stamped with a clock that is read only when the function is traced."""

from time import perf_counter as now

import jax
import jax.numpy as jnp

KIND = "side-effect"
SILENT = True


def broken():
    started = now()

    @jax.jit
    def record(volts):
        return {
            "mean": volts.mean(),
            "seconds": now() - started,  # <- here
        }

    def monitor(batches):
        return [record(batch) for batch in batches]

    return monitor, (jnp.arange(6.0).reshape(3, 2),)


def fixed():
    started = now()

    @jax.jit
    def record(volts, seconds):
        return {
            "mean": volts.mean(),
            "seconds": seconds,
        }

    def monitor(batches):
        return [record(batch, now() - started) for batch in batches]

    return monitor, (jnp.arange(6.0).reshape(3, 2),)
