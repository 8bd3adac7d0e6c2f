"""BrokenRule: train 7 on day 1 and train 7 on day 2"""

import jax
from jax import random as r


def service_delays(key, trains, days):
    return jax.vmap(lambda t, d: 5 * r.exponential(r.fold_in(key, t)))(trains, days)
