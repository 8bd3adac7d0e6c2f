import jax
import jax.numpy as jnp


def bisect(f, params, y):
    def halve(i, x):
        trial = x + 5 * 0.5**i
        return jnp.where(f(trial, params) < y, trial, x)

    return jax.lax.fori_loop(0, 30, halve, 0.0)


def invert_rising(f, params, y):
    solve = lambda *_: bisect(f, params, y)
    return jax.lax.custom_root(lambda x: f(x, params) - y, 0.0, solve, lambda g, b: b / g(1.0))
