"""A tally that adds a sparse matrix each day keeps every duplicate entry."""

import jax.numpy as jnp
from jax.experimental import sparse

KIND = "sparse-misuse"
SILENT = True


def broken():
    class Traffic:
        def __init__(self, first):
            self.total = first

        def add(self, day):
            self.total += day  # <- here

    def month(day):
        traffic = Traffic(day)
        for _ in range(10):
            traffic.add(day)
        return traffic.total @ jnp.ones(3)

    return month, (sparse.BCOO.fromdense(jnp.eye(3)),)


def fixed():
    class Traffic:
        def __init__(self, first):
            self.total = first

        def add(self, day):
            self.total = (self.total + day).sum_duplicates(nse=3)

    def month(day):
        traffic = Traffic(day)
        for _ in range(10):
            traffic.add(day)
        return traffic.total @ jnp.ones(3)

    return month, (sparse.BCOO.fromdense(jnp.eye(3)),)
