"""Raised or WrongShape: one vote"""

import jax


def count_votes(votes, n):
    return jax.nn.one_hot(votes[:, None], n).squeeze().sum(axis=0)
