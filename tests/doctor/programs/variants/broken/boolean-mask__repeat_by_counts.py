"""Resampling particles with traced repeat counts gives a result of unknown length."""

import jax
import jax.numpy as jnp

KIND = "boolean-mask"
SILENT = False


def broken():
    @jax.jit
    def resample(particles, copies):
        return jnp.repeat(particles, copies)  # <- here

    return resample, (jnp.array([0.1, 0.5, 0.9]), jnp.array([2, 0, 1]))


def fixed():
    @jax.jit
    def resample(particles, copies):
        return jnp.repeat(particles, copies, total_repeat_length=particles.size)

    return resample, (jnp.array([0.1, 0.5, 0.9]), jnp.array([2, 0, 1]))
