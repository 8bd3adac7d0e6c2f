"""The two numbers are a path down the tree of keys: the train picks a child, and the day picks a child of
that. Different paths end at different keys, and position plays no part.
"""

import jax


def service_delays(key, trains, days):
    def delay(train, day):
        train_key = jax.random.fold_in(key, train)
        return 5 * jax.random.exponential(jax.random.fold_in(train_key, day))

    return jax.vmap(delay)(trains, days)
