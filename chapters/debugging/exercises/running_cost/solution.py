"""`hour += 1` was a side effect: it happened during tracing, and every step paid one price. `disable_jit`
calls `pay` for each hour, which hid the bug. Now the hour is part of the program.
"""

import jax
import jax.numpy as jnp


def running_cost(energy, prices):
    def pay(total, item):
        hour, used = item
        total = total + used * prices[hour % len(prices)]
        return total, total

    return jax.lax.scan(pay, 0.0, (jnp.arange(len(energy)), energy))[1]
