"""Go down one level at a time for the whole list. Days first is as good as trains first."""

import jax


def service_delays(key, trains, days):
    day_keys = jax.vmap(jax.random.fold_in, in_axes=(None, 0))(key, days)
    keys = jax.vmap(jax.random.fold_in)(day_keys, trains)
    return 5 * jax.vmap(jax.random.exponential)(keys)
