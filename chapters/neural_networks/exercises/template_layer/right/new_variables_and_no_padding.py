import jax.numpy as jnp
from flax import nnx


def template_layer(templates):
    count, height, width, channels = templates.shape
    layer = nnx.Conv(channels, count, (height, width), padding=0, rngs=nnx.Rngs(0))
    layer.kernel = nnx.Param(jnp.stack(list(templates), axis=-1))
    layer.bias[...] = -jnp.sum(templates**2, axis=(1, 2, 3)) / 2
    return layer
