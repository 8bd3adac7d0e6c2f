import jax.numpy as jnp


def scale_features(features, mask):
    seen = jnp.where(mask[:, None], features, jnp.nan)
    return (features - jnp.nanmean(seen, axis=0)) / jnp.sqrt(jnp.nanvar(seen, axis=0) + 0.1)
