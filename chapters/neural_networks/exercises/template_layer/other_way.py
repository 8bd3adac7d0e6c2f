"""Give the layer *initialisers*: functions that it calls with a key, a shape and a dtype to get its first
weights. No random kernel is then drawn only to be replaced.
"""

import jax.numpy as jnp
from flax import nnx


def template_layer(templates):
    kernel = jnp.moveaxis(templates, 0, -1)
    return nnx.Conv(
        in_features=kernel.shape[2],
        out_features=kernel.shape[3],
        kernel_size=kernel.shape[:2],
        padding="VALID",
        kernel_init=lambda key, shape, dtype: kernel,
        bias_init=lambda key, shape, dtype: -0.5 * jnp.einsum("uvck,uvck->k", kernel, kernel),
        rngs=nnx.Rngs(0),
    )
