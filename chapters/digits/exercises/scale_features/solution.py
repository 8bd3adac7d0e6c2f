"""The mean and the variance are parameters, learnt from the training rows and then applied to all. No shape
depends on the mask, so `vmap` can go over the folds.
"""

import jax.numpy as jnp


def scale_features(features, mask):
    mean = features.mean(axis=0, where=mask[:, None])
    variance = features.var(axis=0, where=mask[:, None])
    return (features - mean) / jnp.sqrt(variance + 0.1)
