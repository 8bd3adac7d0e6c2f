import jax.numpy as jnp

from jaxbook.chapters.sparse_bcoo import padding_mask


def frobenius_norm(a):
    a = a.sum_duplicates(nse=a.nse, remove_zeros=False)
    return jnp.linalg.norm(a.data * ~padding_mask(a))
