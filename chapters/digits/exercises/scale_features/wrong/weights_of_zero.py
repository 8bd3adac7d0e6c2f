"""NotFinite: Multiplying by a mask does not remove them"""

import jax.numpy as jnp


def scale_features(features, mask):
    weights = mask / mask.sum()
    centred = features - weights @ features
    return centred / jnp.sqrt(weights @ centred**2 + 0.1)
