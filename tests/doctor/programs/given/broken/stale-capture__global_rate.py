"""Changing a global exchange rate has no effect on a function that was already jitted."""

import jax

SOURCE = "https://openillumi.com/en/en-jax-jit-external-variable-implicit-argument-jaxpr"
KIND = "stale-capture"
SILENT = True


def broken():
    @jax.jit
    def convert(amount):
        return amount * RATE  # <- here

    def two_days(amount):
        global RATE
        RATE = 1.5
        monday = convert(amount)
        RATE = 2.0
        return monday, convert(amount)

    return two_days, (100.0,)


def fixed():
    @jax.jit
    def convert(amount, rate):
        return amount * rate

    def two_days(amount):
        return convert(amount, 1.5), convert(amount, 2.0)

    return two_days, (100.0,)
