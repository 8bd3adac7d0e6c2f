"""NotFinite: must play no part"""

import jax.numpy as jnp


def scale_features(features, mask):
    shifted = features - features[0]
    mean, variance = shifted.mean(axis=0, where=mask[:, None]), shifted.var(axis=0, where=mask[:, None])
    return (shifted - mean) / jnp.sqrt(variance + 0.1)
