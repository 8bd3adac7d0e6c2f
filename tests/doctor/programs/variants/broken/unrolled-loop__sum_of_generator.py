"""A Fourier series is summed term by term by a generator."""

import jax
import jax.numpy as jnp

KIND = "unrolled-loop"
SILENT = True


def broken():
    def term(k, t):
        return jnp.sin(k * t) / k

    def wave(t):
        return sum(term(k, t) for k in range(1, 400, 2))  # <- here

    return jax.jit(jax.vmap(wave)), (jnp.linspace(0, 1, 4),)


def fixed():
    def term(k, t):
        return jnp.sin(k * t) / k

    def wave(t):
        return term(jnp.arange(1, 400, 2), t).sum()

    return jax.jit(jax.vmap(wave)), (jnp.linspace(0, 1, 4),)
