"""A scan carries a state dictionary that includes a name."""

import jax.numpy as jnp
from jax import lax

KIND = "not-a-pytree"
SILENT = False


def broken():
    def grow(rates):
        def year(account, rate):
            return {**account, "balance": account["balance"] * (1 + rate)}, None

        return lax.scan(year, {"owner": "Ada", "balance": 100.0}, rates)[0]  # <- here

    return grow, (jnp.array([0.02, 0.03]),)


def fixed():
    def grow(rates):
        def year(account, rate):
            return {**account, "balance": account["balance"] * (1 + rate)}, None

        return {"owner": "Ada", **lax.scan(year, {"balance": 100.0}, rates)[0]}

    return grow, (jnp.array([0.02, 0.03]),)
