"""A jitted helper meant to book seats in place leaves the seating plan untouched."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/jax-ml/jax/pull/7783"
KIND = "discarded-update"
SILENT = True


def broken():
    @jax.jit
    def book(plan, seats):
        plan.at[seats].set(1)  # <- here

    def free_seats(plan, seats):
        book(plan, seats)
        return jnp.sum(plan == 0)

    return free_seats, (jnp.zeros(8, int), jnp.array([2, 3, 6]))


def fixed():
    @jax.jit
    def book(plan, seats):
        return plan.at[seats].set(1)

    def free_seats(plan, seats):
        plan = book(plan, seats)
        return jnp.sum(plan == 0)

    return free_seats, (jnp.zeros(8, int), jnp.array([2, 3, 6]))
