"""An eager loop adds to a ledger with .at[].add and never keeps the result."""

import jax.numpy as jnp

KIND = "discarded-update"
SILENT = True


def broken():
    def balances(payments):
        ledger = jnp.zeros(3)
        for account, amount in payments:
            ledger.at[account].add(amount)  # <- here
        return ledger

    return balances, ([(0, 5.0), (2, 1.5), (0, 2.0)],)


def fixed():
    def balances(payments):
        ledger = jnp.zeros(3)
        for account, amount in payments:
            ledger = ledger.at[account].add(amount)
        return ledger

    return balances, ([(0, 5.0), (2, 1.5), (0, 2.0)],)
