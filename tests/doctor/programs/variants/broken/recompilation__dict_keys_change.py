"""The argument is a dict whose key names the step, so its structure is always new."""

import jax
import jax.numpy as jnp

KIND = "recompilation"
SILENT = True


def broken():
    @jax.jit
    def summarise(record):
        return jax.tree.map(jnp.mean, record)

    def log(losses):
        out = []
        for n, row in enumerate(losses):
            out.append(summarise({f"loss_{n}": row}))  # <- here
        return out

    return log, (jnp.ones((12, 3)),)


def fixed():
    @jax.jit
    def summarise(record):
        return jax.tree.map(jnp.mean, record)

    def log(losses):
        out = []
        for n, row in enumerate(losses):
            out.append({f"loss_{n}": summarise(row)})
        return out

    return log, (jnp.ones((12, 3)),)
