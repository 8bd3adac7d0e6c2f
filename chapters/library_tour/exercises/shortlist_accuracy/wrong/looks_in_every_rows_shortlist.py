"""WrongValues: fewer than k"""

import jax
import jax.numpy as jnp


def shortlist_accuracy(s, y, k):
    return jnp.isin(y, jax.lax.top_k(s, k)[1]).mean()
