"""WrongValues: many steps"""

import jax


def cool_for(start, outsides, count, rate):
    def step(i, inside):
        return jax.lax.cond(i < count, lambda: inside + rate * (outsides[i] - inside), lambda: inside)

    return jax.lax.fori_loop(0, 100, step, start)
