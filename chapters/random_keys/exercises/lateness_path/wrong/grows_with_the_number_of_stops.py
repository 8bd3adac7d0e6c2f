"""ProgramGrows: over = stops"""

import jax.numpy as jnp
from jax import random as r


def lateness_path(key, shares):
    z, late = r.normal(key, shares.shape), [0.0]
    for t in range(len(shares)):
        late.append(shares[t] * late[-1] + z[t])
    return jnp.stack(late[1:])
