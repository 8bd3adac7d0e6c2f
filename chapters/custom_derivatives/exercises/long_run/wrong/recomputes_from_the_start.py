"""BrokenRule: 270,000 are allowed"""

import jax
import jax.numpy as jnp


def long_run(step, start, xs):
    def first(count, start, xs):
        one = lambda state, i: (jnp.where(i < count, step(state, xs[i]), state), None)
        return jax.lax.scan(one, start, jnp.arange(len(xs)))[0]

    def backward(saved, weights):
        undo = lambda weights, i: jax.vjp(step, first(i, *saved), saved[1][i])[1](weights)
        return jax.lax.scan(undo, weights, jnp.arange(len(saved[1])), reverse=True)

    run = jax.custom_vjp(lambda start, xs: first(len(xs), start, xs))
    run.defvjp(lambda *args: (run(*args), args), backward)
    return run(start, xs)
