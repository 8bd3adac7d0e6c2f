"""Distinct 64-bit identifiers become equal when they are converted to a JAX array."""

import jax.numpy as jnp
import numpy as np

KIND = "precision-loss"
SILENT = True


def broken():
    def same_customer(ids):
        ids = jnp.asarray(ids)  # <- here
        return ids[:, None] == ids

    return same_customer, (np.array([(1 << 32) + 7, (2 << 32) + 7, (2 << 32) + 9]),)


def fixed():
    def same_customer(ids):
        ids = jnp.asarray(np.unique(ids, return_inverse=True)[1])
        return ids[:, None] == ids

    return same_customer, (np.array([(1 << 32) + 7, (2 << 32) + 7, (2 << 32) + 9]),)
