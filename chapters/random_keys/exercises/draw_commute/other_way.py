"""`fold_in` alone is safe too, with a new number each time. The fault was to mix the two."""

import jax


def draw_commute(key):
    walk = 12 + 2 * jax.random.normal(jax.random.fold_in(key, 0))
    wait = jax.random.uniform(jax.random.fold_in(key, 1), maxval=10)
    ride = 20 + 5 * jax.random.exponential(jax.random.fold_in(key, 2))
    seated = jax.random.bernoulli(jax.random.fold_in(key, 3), 0.3)
    return walk, wait, ride, seated
