"""A key seeded from the clock inside jit gives the same lottery numbers on every call."""

import time

import jax

SOURCE = "https://github.com/jax-ml/jax/issues/1141"
KIND = "side-effect"
SILENT = True


def broken():
    @jax.jit
    def ticket():
        key = jax.random.key(time.time_ns() % 2**31)  # <- here
        return jax.random.randint(key, (6,), 1, 50)

    return lambda: (ticket(), ticket()), ()


def fixed():
    @jax.jit
    def ticket(key):
        return jax.random.randint(key, (6,), 1, 50)

    def two_tickets():
        first, second = jax.random.split(jax.random.key(time.time_ns() % 2**31))
        return ticket(first), ticket(second)

    return two_tickets, ()
