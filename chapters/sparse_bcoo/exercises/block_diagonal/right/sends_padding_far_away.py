import jax.numpy as jnp
import numpy as np
from jax.experimental.sparse import BCOO


def block_diagonal(a):
    inside = (a.indices < np.array(a.shape[1:])).all(-1).reshape(-1, 1)
    return BCOO(
        (
            a.data.ravel(),
            jnp.where(
                inside,
                (a.indices + jnp.arange(len(a.data))[:, None, None] * jnp.array(a.shape[1:])).reshape(-1, 2),
                2**30,
            ),
        ),
        shape=(a.shape[0] * a.shape[1], a.shape[0] * a.shape[2]),
    )
