"""BrokenRule: too few to pack"""

import jax
from jax import random as r


def service_delays(key, trains, days):
    return jax.vmap(lambda t, d: 5 * r.exponential(r.fold_in(key, (10**9 + 1) * t + d)))(trains, days)
