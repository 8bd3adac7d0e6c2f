"""WrongValues: very small"""

import jax.numpy as jnp


def long_correlation(signal, kernel):
    n = len(signal)
    spectrum = jnp.fft.rfft(signal) * jnp.fft.rfft(kernel, n).conj()
    return jnp.fft.irfft(spectrum, n)[: n - len(kernel) + 1].round(4)
