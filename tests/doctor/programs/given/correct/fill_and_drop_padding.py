"""Padding indices are deliberately read with mode='fill' and written with mode='drop'."""

import jax
import jax.numpy as jnp


def fixed():
    @jax.jit
    def sell(stock, wanted):
        (items,) = jnp.nonzero(wanted, size=4, fill_value=stock.size)
        on_hand = stock.at[items].get(mode="fill", fill_value=0)
        return stock.at[items].add(-1, mode="drop"), on_hand

    return sell, (jnp.array([3, 4, 5]), jnp.array([True, False, True]))
