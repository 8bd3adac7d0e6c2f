import jax
import jax.numpy as jnp


def centre_ink(image):
    moments, ink = (jnp.indices(image.shape) * image).sum((1, 2)), image.sum()
    size = jnp.array(image.shape)
    offset = (size - 1) / 2 - jnp.nan_to_num(moments / ink)
    return jax.scipy.ndimage.map_coordinates(image, list(jnp.indices(image.shape) - offset[:, None, None]), 1)
