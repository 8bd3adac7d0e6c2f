import jax.numpy as jnp


def scale_features(features, mask):
    seen = jnp.where(mask[:, None], features, jnp.nan)
    mean = jnp.nanmean(seen, axis=0)
    return (features - mean) / jnp.sqrt(jnp.nanmean(seen**2, axis=0) - mean**2 + 0.1)
