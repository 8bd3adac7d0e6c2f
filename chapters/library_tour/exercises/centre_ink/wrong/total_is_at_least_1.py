"""WrongValues: is faint"""

import jax.numpy as jnp

from jaxbook.chapters.library_tour import shift_image


def centre_ink(image):
    moments, ink = (jnp.indices(image.shape) * image).sum((1, 2)), image.sum()
    size = jnp.array(image.shape)
    return shift_image(image, (size - 1) / 2 - moments / jnp.maximum(ink, 1))
