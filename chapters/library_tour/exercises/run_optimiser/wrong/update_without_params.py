"""Raised: third argument"""

import jax
import optax


def run_optimiser(optimiser, loss, start, steps):
    def step(_, carry):
        params, old = carry
        updates, new = optimiser.update(jax.grad(loss)(params), old)
        return optax.apply_updates(params, updates), new

    return jax.lax.fori_loop(0, steps, step, (start, optimiser.init(start)))[0]
