"""WrongValues: old padding keeps its value"""

import jax.numpy as jnp


def frobenius_norm(a):
    return jnp.linalg.norm(a.sum_duplicates(nse=a.nse).data)
