"""Nothing is collected, so `fori_loop` will do. `apply_updates` is a sum of two trees."""

import jax
import jax.numpy as jnp


def run_optimiser(optimiser, loss, params, steps):
    def step(_, carry):
        params, state = carry
        updates, state = optimiser.update(jax.grad(loss)(params), state, params)
        return jax.tree.map(jnp.add, params, updates), state

    return jax.lax.fori_loop(0, steps, step, (params, optimiser.init(params)))[0]
