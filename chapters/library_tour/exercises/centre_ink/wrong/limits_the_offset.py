"""WrongValues: far to move"""

import jax.numpy as jnp

from jaxbook.chapters.library_tour import shift_image


def centre_ink(image):
    centre = jnp.nan_to_num((jnp.indices(image.shape) * image).sum((1, 2)) / image.sum())
    return shift_image(image, jnp.clip((jnp.array(image.shape) - 1) / 2 - centre, -2, 2))
