import jax.numpy as jnp

from jaxbook.chapters.digits import confusion_matrix


def precision_and_recall(labels, guesses, count):
    matrix = confusion_matrix(labels, guesses, count)
    return tuple(jnp.nan_to_num(matrix.diagonal() / matrix.sum(axis)) for axis in (0, 1))
