"""WrongValues: dx/dparams"""

import jax
import jax.numpy as jnp


def bisect(f, params, y):
    def halve(i, x):
        trial = x + 5 * 0.5**i
        return jnp.where(f(trial, params) < y, trial, x)

    return jax.lax.fori_loop(0, 30, halve, 0.0)


invert_rising = jax.custom_jvp(bisect, nondiff_argnums=(0,))


@invert_rising.defjvp
def rule(f, primals, tangents):
    (params, y), (dparams, dy) = primals, tangents
    x = invert_rising(f, params, y)
    slope, gradient = jax.grad(f, (0, 1))(x, params)
    products = jax.tree.map(lambda g, d: jnp.dot(g, d).sum(), gradient, dparams)
    return x, (dy - sum(jax.tree.leaves(products))) / slope
