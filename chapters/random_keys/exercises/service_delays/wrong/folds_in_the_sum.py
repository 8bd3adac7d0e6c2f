"""BrokenRule: train 7 on day 2 and train 2 on day 7"""

import jax
from jax import random as r


def service_delays(key, trains, days):
    return jax.vmap(lambda t, d: 5 * r.exponential(r.fold_in(key, t + d)))(trains, days)
