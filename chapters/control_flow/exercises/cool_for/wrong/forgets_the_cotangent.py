"""WrongValues: twice its derivative"""

import jax
import jax.numpy as jnp


def cool_for(start, outsides, count, rate):
    def run(rate):
        def step(i, inside):
            return inside + rate * (outsides[i] - inside)

        return jax.lax.fori_loop(0, count, step, start)

    cooled = jax.custom_vjp(run)
    cooled.defvjp(
        lambda rate: jax.jvp(run, (rate,), (jnp.ones_like(rate),)), lambda derivative, _: (derivative,)
    )
    return cooled(rate)
