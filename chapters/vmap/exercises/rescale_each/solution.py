"""Inside `rescale`, `signal` has shape (n,), so `min` and `max` can only mean that signal's own."""

import jax


def rescale(signal):
    low, high = signal.min(), signal.max()
    return (signal - low) / (high - low)


def rescale_each(signals):
    return jax.vmap(rescale)(signals)
