import jax.numpy as jnp


def scale_features(features, mask):
    mean = features.mean(axis=0)
    variance = features.var(axis=0)
    return (features - mean) / jnp.sqrt(variance + 0.1)
