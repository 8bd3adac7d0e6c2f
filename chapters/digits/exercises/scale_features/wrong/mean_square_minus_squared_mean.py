"""WrongValues: large, and close together"""

import jax.numpy as jnp


def scale_features(features, mask):
    mean = features.mean(axis=0, where=mask[:, None])
    variance = (features**2).mean(axis=0, where=mask[:, None]) - mean**2
    return (features - mean) / jnp.sqrt(variance + 0.1)
