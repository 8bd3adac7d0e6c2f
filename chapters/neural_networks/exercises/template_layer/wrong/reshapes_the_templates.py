"""WrongValues: keeps the numbers in their old order"""

import jax.numpy as jnp
from flax import nnx


def template_layer(templates):
    count, height, width, channels = templates.shape
    layer = nnx.Conv(channels, count, (height, width), padding="VALID", rngs=nnx.Rngs(0))
    layer.kernel[...] = templates.reshape(layer.kernel.shape)
    layer.bias[...] = -jnp.sum(templates**2, axis=(1, 2, 3)) / 2
    return layer
