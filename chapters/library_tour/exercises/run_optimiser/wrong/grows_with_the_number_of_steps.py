"""ProgramGrows: over = steps"""

import jax
import optax


def run_optimiser(optimiser, loss, params, steps):
    state = optimiser.init(params)
    for _ in range(steps):
        updates, state = optimiser.update(jax.grad(loss)(params), state, params)
        params = optax.apply_updates(params, updates)
    return params
