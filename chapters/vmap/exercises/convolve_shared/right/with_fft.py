import jax.numpy as jnp


def convolve_shared(signals, kernel):
    n = signals.shape[1]
    spectrum = jnp.fft.rfft(signals) * jnp.fft.rfft(kernel, n).conj()
    return jnp.fft.irfft(spectrum, n)[:, : n - len(kernel) + 1]
