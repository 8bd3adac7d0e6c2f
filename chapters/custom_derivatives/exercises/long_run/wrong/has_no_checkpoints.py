"""LargeIntermediate: (30, 30, 30, 1000)"""

import jax


def long_run(step, start, xs):
    one = lambda state, x: (step(state, x), None)
    over = lambda body: lambda state, xs: jax.lax.scan(body, state, xs)
    k = round(len(xs) ** (1 / 3))
    return over(over(over(one)))(start, xs.reshape(k, k, k))[0]
