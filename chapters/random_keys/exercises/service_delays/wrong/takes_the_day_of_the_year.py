"""BrokenRule: train 0 on day 0 and train 0 on day 366"""

import jax


def service_delays(key, trains, days):
    def delay(train, day):
        return 5 * jax.random.exponential(jax.random.fold_in(jax.random.fold_in(key, train), day % 366))

    return jax.vmap(delay)(trains, days)
