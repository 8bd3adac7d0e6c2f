"""An optimiser is two pure functions, and remembers only what you hand back to it. Always pass `params`: an
optimiser that does not need them ignores them.
"""

import jax
import optax


def run_optimiser(optimiser, loss, params, steps):
    def step(carry, _):
        params, state = carry
        updates, state = optimiser.update(jax.grad(loss)(params), state, params)
        return (optax.apply_updates(params, updates), state), None

    (params, _), _ = jax.lax.scan(step, (params, optimiser.init(params)), length=steps)
    return params
