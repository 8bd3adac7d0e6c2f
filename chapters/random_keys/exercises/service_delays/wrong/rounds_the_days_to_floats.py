"""BrokenRule: day 999999999 and train 0 on day 1000000000"""

import jax
import jax.numpy as jnp


def service_delays(key, trains, days):
    def delay(train, day):
        return 5 * jax.random.exponential(jax.random.fold_in(jax.random.fold_in(key, train), day))

    return jax.vmap(delay)(trains, days.astype(jnp.float32).astype(int))
