"""WrongValues: before you divide"""

import jax


def rescale_each(signals):
    def one(signal):
        scaled = signal / (signal.max() - signal.min())
        return scaled - scaled.min()

    return jax.vmap(one)(signals)
