"""Three transforms cost about n log n steps each, whatever k is. The price is that every sample touches
every result: rounding errors are relative to the largest values, and one NaN spoils them all.
"""

import jax.numpy as jnp


def long_correlation(signal, kernel):
    n = len(signal)
    spectrum = jnp.fft.rfft(signal) * jnp.fft.rfft(kernel, n).conj()
    return jnp.fft.irfft(spectrum, n)[: n - len(kernel) + 1]
