"""A shift is linear, so it is one matrix for the rows and one for the columns."""

import jax
import jax.numpy as jnp


def centre_ink(image):
    def mover(profile):
        places = jnp.arange(len(profile))
        offset = places.mean() - jnp.nan_to_num(places @ profile / profile.sum())
        return jax.nn.relu(1 - jnp.abs(places[:, None] - places - offset))

    return mover(image.sum(axis=1)) @ image @ mover(image.sum(axis=0)).T
