"""NotFinite: 0 throughout"""

import jax.numpy as jnp


def long_correlation(signal, kernel):
    n, size = len(signal), jnp.abs(signal).max()
    spectrum = jnp.fft.rfft(signal / size) * jnp.fft.rfft(kernel, n).conj()
    return size * jnp.fft.irfft(spectrum, n)[: n - len(kernel) + 1]
