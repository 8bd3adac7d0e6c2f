"""WrongValues: must keep their derivatives"""

import jax
import jax.numpy as jnp


def bisect(f, params, y):
    def halve(i, x):
        trial = x + 5 * 0.5**i
        return jnp.where(f(trial, params) < y, trial, x)

    return jax.lax.fori_loop(0, 40, halve, 0.0)


invert_rising = jax.custom_jvp(bisect, nondiff_argnums=(0,))


@invert_rising.defjvp
def rule(f, primals, tangents):
    (params, y), (dparams, dy) = primals, tangents
    x = invert_rising(f, params, y)
    change = jax.jvp(lambda params: f(x, params), (params,), (dparams,))[1]
    return x, (dy - change) / jax.grad(f)(x, jax.lax.stop_gradient(params))
