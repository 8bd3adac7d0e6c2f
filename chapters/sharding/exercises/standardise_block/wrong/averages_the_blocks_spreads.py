"""WrongValues: about its own mean"""

import jax


def standardise_block(b):
    return (b - jax.lax.pmean(b.mean(0), "batch")) / jax.lax.pmean(b.std(0), "batch")
