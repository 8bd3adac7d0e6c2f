"""A masked mean is a dot product with weights that add up to 1."""

import jax.numpy as jnp


def scale_features(features, mask):
    weights = mask / mask.sum()
    centred = features - weights @ features
    return centred / jnp.sqrt(weights @ centred**2 + 0.1)
