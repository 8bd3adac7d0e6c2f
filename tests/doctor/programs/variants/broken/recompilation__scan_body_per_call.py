"""An unjitted helper defines a new scan body on each call, so the scan compiles each time."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "recompilation"
SILENT = True


def broken():
    def discounted(rewards):
        def back(total, r):
            return r + 0.9 * total, None

        return lax.scan(back, jnp.float32(0), rewards, reverse=True)[0]  # <- here

    def evaluate(episodes):
        return [discounted(rewards) for rewards in episodes]

    return evaluate, ([jnp.full(4, float(n)) for n in range(10)],)


def fixed():
    @jax.jit
    def discounted(rewards):
        def back(total, r):
            return r + 0.9 * total, None

        return lax.scan(back, jnp.float32(0), rewards, reverse=True)[0]

    def evaluate(episodes):
        return [discounted(rewards) for rewards in episodes]

    return evaluate, ([jnp.full(4, float(n)) for n in range(10)],)
