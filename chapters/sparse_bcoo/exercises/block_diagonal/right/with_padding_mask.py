import jax.numpy as jnp
from jax.experimental.sparse import BCOO

from jaxbook.chapters.sparse_bcoo import padding_mask


def block_diagonal(a):
    return BCOO(
        (
            (a.data * ~padding_mask(a)).ravel(),
            (a.indices + jnp.arange(len(a.data))[:, None, None] * jnp.array(a.shape[1:])).reshape(-1, 2),
        ),
        shape=(a.shape[0] * a.shape[1], a.shape[0] * a.shape[2]),
    )
