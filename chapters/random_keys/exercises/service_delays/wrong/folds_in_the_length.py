"""BrokenRule: at position 0 of 26"""

import jax
from jax import random as r


def service_delays(key, trains, days):
    return jax.vmap(lambda t, d: 5 * r.exponential(r.fold_in(r.fold_in(r.fold_in(key, len(days)), t), d)))(
        trains, days
    )
