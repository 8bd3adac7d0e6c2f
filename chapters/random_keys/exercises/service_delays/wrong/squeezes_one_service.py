"""WrongShape: actual has shape ()"""

import jax


def service_delays(key, trains, days):
    def delay(train, day):
        return 5 * jax.random.exponential(jax.random.fold_in(jax.random.fold_in(key, train), day), (1,))

    return jax.vmap(delay)(trains, days).squeeze()
