"""ProgramGrows: over = time steps"""

import jax.numpy as jnp


def hold_spikes(s, jump):
    for t in range(1, len(s)):
        s = s.at[t].set(jnp.where(abs(s[t] - s[t - 1]) > jump, s[t - 1], s[t]))
    return s
