"""A solver counts evaluations in a dict from inside while_loop."""

import jax.numpy as jnp
from jax import lax

KIND = "side-effect"
SILENT = True


def broken():
    def solve(a):
        stats = {"evaluations": 0}

        def improve(state):
            stats["evaluations"] = stats["evaluations"] + 1  # <- here
            n, x = state
            return n + 1, (x + a / x) / 2

        n, x = lax.while_loop(lambda s: jnp.abs(s[1] ** 2 - a) > 1e-3, improve, (0, a))
        return x, stats

    return solve, (jnp.float32(10),)


def fixed():
    def solve(a):
        stats = {"evaluations": 0}

        def improve(state):
            n, x = state
            return n + 1, (x + a / x) / 2

        n, x = lax.while_loop(lambda s: jnp.abs(s[1] ** 2 - a) > 1e-3, improve, (0, a))
        stats["evaluations"] = int(n)
        return x, stats

    return solve, (jnp.float32(10),)
