"""Each template is the kernel of one output channel, and that axis comes last. The second term does not
depend on the window, so it is a bias. Writing with `[...]` keeps both in their `Param`s.
"""

import jax.numpy as jnp
from flax import nnx


def template_layer(templates):
    count, height, width, channels = templates.shape
    layer = nnx.Conv(channels, count, (height, width), padding="VALID", rngs=nnx.Rngs(0))
    layer.kernel[...] = templates.transpose(1, 2, 3, 0)
    layer.bias[...] = -jnp.sum(templates**2, axis=(1, 2, 3)) / 2
    return layer
