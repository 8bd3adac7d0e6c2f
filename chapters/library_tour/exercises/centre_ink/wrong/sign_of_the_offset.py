"""WrongValues: sign of the offset"""

import jax.numpy as jnp

from jaxbook.chapters.library_tour import shift_image


def centre_ink(image):
    moments, ink = (jnp.indices(image.shape) * image).sum((1, 2)), image.sum()
    size = jnp.array(image.shape)
    offset = (size - 1) / 2 - jnp.nan_to_num(moments / ink)
    return shift_image(image, -offset)
