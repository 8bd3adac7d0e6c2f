"""WrongValues: far from the minimum"""

import jax
import optax


def run_optimiser(optimiser, loss, params, steps):
    def step(_, carry):
        params, state = carry
        gradient = jax.tree.map(lambda g: g.clip(-10, 10), jax.grad(loss)(params))
        updates, state = optimiser.update(gradient, state, params)
        return optax.apply_updates(params, updates), state

    return jax.lax.fori_loop(0, steps, step, (params, optimiser.init(params)))[0]
