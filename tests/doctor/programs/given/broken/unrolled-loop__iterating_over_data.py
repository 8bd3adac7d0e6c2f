"""Looping over the data points under jit(grad) builds a program as long as the data set."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/jax-ml/jax/issues/2515"
KIND = "unrolled-loop"
SILENT = True


def broken():
    def misfit(rate, waits):
        total = 0.0
        for wait in waits:  # <- here
            total += rate * wait - jnp.log(rate)
        return total

    return jax.jit(jax.grad(misfit)), (0.5, jnp.linspace(0.1, 5, 200))


def fixed():
    def misfit(rate, waits):
        return jnp.sum(rate * waits - jnp.log(rate))

    return jax.jit(jax.grad(misfit)), (0.5, jnp.linspace(0.1, 5, 200))
