import jax
import jax.numpy as jnp
from jax.experimental.sparse import BCOO


@jax.jit
def drop_small(matrix, threshold):
    keep = jnp.abs(matrix.data) >= threshold
    return BCOO((matrix.data[keep], matrix.indices[keep]), shape=matrix.shape)
