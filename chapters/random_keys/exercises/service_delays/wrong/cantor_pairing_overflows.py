"""BrokenRule: too few to pack"""

import jax
from jax import random as r


def service_delays(key, trains, days):
    return jax.vmap(lambda t, d: 5 * r.exponential(r.fold_in(key, (t + d) * (t + d + 1) // 2 + d)))(
        trains, days
    )
