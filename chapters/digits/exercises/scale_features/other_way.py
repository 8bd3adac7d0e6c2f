"""A masked mean is a sum with zeros for the held-out rows, over the number of training rows."""

import jax.numpy as jnp


def scale_features(features, mask):
    def mean(values):
        return jnp.where(mask[:, None], values, 0).sum(axis=0) / mask.sum()

    centred = features - mean(features)
    return centred / jnp.sqrt(mean(centred**2) + 0.1)
