"""WrongValues: whole array is one run"""

import jax.numpy as jnp


def longest_burn(burning):
    runs, reach = burning.astype(int), 1
    while reach < len(runs) - 1:
        runs = jnp.where(runs == reach, runs + jnp.pad(runs[:-reach], (reach, 0)), runs)
        reach *= 2
    return runs.max()
