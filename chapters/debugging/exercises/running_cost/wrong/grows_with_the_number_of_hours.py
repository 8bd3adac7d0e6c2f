"""ProgramGrows: over = hours"""

import jax.numpy as jnp


def running_cost(e, p):
    return jnp.cumsum(jnp.stack([e[h] * p[h % len(p)] for h in range(len(e))]))
