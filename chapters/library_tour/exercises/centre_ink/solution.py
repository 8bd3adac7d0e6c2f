"""Moving a picture moves its centre of ink by the same offset, unless ink falls off the edge. Any finite
offset leaves a blank picture blank, so it is enough to avoid dividing by 0.
"""

import jax.numpy as jnp
from jaxbook.chapters.library_tour import shift_image


def centre_ink(image):
    ink = image.sum()
    moments = (jnp.indices(image.shape) * image).sum(axis=(1, 2))
    middle = (jnp.array(image.shape) - 1) / 2
    return shift_image(image, middle - moments / jnp.where(ink > 0, ink, 1))
