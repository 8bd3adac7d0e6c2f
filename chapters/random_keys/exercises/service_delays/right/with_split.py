import jax
from jax import random as r


def service_delays(key, trains, days):
    return jax.vmap(lambda t, d: 5 * r.exponential(r.split(r.fold_in(r.split(r.fold_in(key, d))[1], t))[0]))(
        trains, days
    )
