"""WrongValues: The padding has become part of the result"""

import jax.numpy as jnp
from jax.experimental.sparse import BCOO


def block_diagonal(a):
    return BCOO(
        (
            a.data.ravel(),
            (a.indices + jnp.arange(len(a.data))[:, None, None] * jnp.array(a.shape[1:])).reshape(-1, 2),
        ),
        shape=(a.shape[0] * a.shape[1], a.shape[0] * a.shape[2]),
    )
