"""WrongValues: very small"""

import jax


def rescale_each(signals):
    def rescale(signal):
        return (signal - signal.min()) / (signal.max() - signal.min() + 1e-8)

    return jax.vmap(rescale)(signals)
