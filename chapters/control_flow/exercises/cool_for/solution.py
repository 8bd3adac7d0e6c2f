"""The loop's length now comes from a shape, so it is a `scan`. Only the branch that runs is differentiated,
so the NaNs are never touched.
"""

import jax


def cool_for(start, outsides, count, rate):
    def step(i, inside):
        return jax.lax.cond(
            i < count, lambda: inside + rate * (outsides[i] - inside), lambda: inside
        )

    return jax.lax.fori_loop(0, len(outsides), step, start)
