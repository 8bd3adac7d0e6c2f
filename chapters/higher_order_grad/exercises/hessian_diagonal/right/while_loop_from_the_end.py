"""Takes grad of grad of f as a function of one coordinate, filling the result backwards in a while loop."""

import jax
import jax.numpy as jnp


def hessian_diagonal(f, x):
    x = jnp.asarray(x, float)

    def fill(state):
        i, out = state
        curve = jax.grad(jax.grad(lambda value: f(x.at[i].set(value))))(x[i])
        return i - 1, out.at[i].set(curve)

    return jax.lax.while_loop(lambda state: state[0] >= 0, fill, (len(x) - 1, jnp.zeros_like(x)))[1]
