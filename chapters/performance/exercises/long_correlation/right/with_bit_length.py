import jax.numpy as jnp


def long_correlation(s, k):
    n = 1 << len(s).bit_length()
    return jnp.fft.ifft(jnp.fft.fft(s, n) * jnp.fft.fft(k, n).conj()).real[: len(s) - len(k) + 1]
