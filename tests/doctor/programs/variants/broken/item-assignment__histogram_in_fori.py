"""Counting arrivals with += on one bin fails inside a fori_loop body."""

import jax.numpy as jnp
from jax import lax

KIND = "item-assignment"
SILENT = False


def broken():
    def arrivals_per_hour(hours):
        def tally(i, bins):
            bins[hours[i]] += 1  # <- here
            return bins

        return lax.fori_loop(0, hours.size, tally, jnp.zeros(6, int))

    return arrivals_per_hour, (jnp.array([1, 4, 4, 0]),)


def fixed():
    def arrivals_per_hour(hours):
        def tally(i, bins):
            return bins.at[hours[i]].add(1)

        return lax.fori_loop(0, hours.size, tally, jnp.zeros(6, int))

    return arrivals_per_hour, (jnp.array([1, 4, 4, 0]),)
