"""WrongValues: needs `round`"""

import jax


def long_run(step, start, xs):
    one = lambda state, x: (step(state, x), None)
    over = lambda body: lambda state, xs: jax.lax.scan(body, state, xs)
    return over(one)(start, xs[: int(len(xs) ** (1 / 3)) ** 3])[0]
