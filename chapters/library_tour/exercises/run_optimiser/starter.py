import jax
import optax


def run_optimiser(optimiser, loss, params, steps):
    state = optimiser.init(params)

    def step(params, _):
        updates, _ = optimiser.update(jax.grad(loss)(params), state)
        return optax.apply_updates(params, updates), None

    return jax.lax.scan(step, params, length=steps)[0]
