"""BrokenRule: have mean 1"""

import jax
from jax import random as r


def service_delays(key, trains, days):
    return jax.vmap(lambda t, d: 1 * r.exponential(r.fold_in(r.fold_in(key, t), d)))(trains, days)
