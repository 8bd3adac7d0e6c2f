"""WrongValues: no steps"""

import jax
import optax


def run_optimiser(optimiser, loss, params, steps):
    def step(_, carry):
        params, state = carry
        updates, state = optimiser.update(jax.grad(loss)(params), state, params)
        return optax.apply_updates(params, updates), state

    return jax.lax.fori_loop(1, steps, step, step(0, (params, optimiser.init(params))))[0]
