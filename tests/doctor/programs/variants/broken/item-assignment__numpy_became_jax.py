"""A NumPy array turns into a JAX array in a helper, and is then scaled in place."""

import jax.numpy as jnp
import numpy as np

KIND = "item-assignment"
SILENT = False


def broken():
    def taper(signal):
        return jnp.hanning(len(signal)) * signal

    def prepare(signal):
        signal[0] = 0
        signal = taper(signal)
        signal[..., ::2] *= -1  # <- here
        return signal

    return prepare, (np.ones(6, "float32"),)


def fixed():
    def taper(signal):
        return jnp.hanning(len(signal)) * signal

    def prepare(signal):
        signal[0] = 0
        signal = taper(signal)
        signal = signal.at[..., ::2].multiply(-1)
        return signal

    return prepare, (np.ones(6, "float32"),)
