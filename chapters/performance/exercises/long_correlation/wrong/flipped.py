"""WrongValues: flipped"""

import jax.numpy as jnp


def long_correlation(s, k):
    return jnp.fft.irfft(jnp.fft.rfft(s) * jnp.fft.rfft(k, len(s)), len(s))[len(k) - 1 :]
