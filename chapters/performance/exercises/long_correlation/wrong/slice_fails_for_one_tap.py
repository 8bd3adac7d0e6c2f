"""WrongShape: expected has shape (3,)"""

import jax.numpy as jnp


def long_correlation(s, k):
    return jnp.fft.ifft(jnp.fft.fft(s) * jnp.fft.fft(k, len(s)).conj()).real[: -len(k) + 1]
