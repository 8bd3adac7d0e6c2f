"""WrongValues: uphill"""

import jax
import jax.numpy as jnp


def run_optimiser(optimiser, loss, start, steps):
    def step(_, carry):
        params, old = carry
        updates, new = optimiser.update(jax.grad(loss)(params), old, params)
        return jax.tree.map(jnp.subtract, params, updates), new

    return jax.lax.fori_loop(0, steps, step, (start, optimiser.init(start)))[0]
