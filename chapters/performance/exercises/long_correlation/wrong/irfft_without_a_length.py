"""WrongValues: guesses an even one"""

import jax.numpy as jnp


def long_correlation(s, k):
    return jnp.fft.irfft(jnp.fft.rfft(s) * jnp.fft.rfft(k, len(s)).conj())[: len(s) - len(k) + 1]
