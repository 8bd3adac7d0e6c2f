"""JAX has this method ready made, for the kind of convolution that flips its kernel."""

import jax


def long_correlation(signal, kernel):
    return jax.scipy.signal.fftconvolve(signal, kernel[::-1], mode="valid")
