"""BrokenRule: Take `.real`"""

import jax.numpy as jnp


def long_correlation(s, k):
    return jnp.fft.ifft(jnp.fft.fft(s) * jnp.fft.fft(k, len(s)).conj())[: len(s) - len(k) + 1]
