"""One split at the top can be checked by eye: each name appears once more, and `key` never."""

import jax


def draw_commute(key):
    walk_key, wait_key, ride_key, seat_key = jax.random.split(key, 4)
    walk = 12 + 2 * jax.random.normal(walk_key)
    wait = jax.random.uniform(wait_key, maxval=10)
    ride = 20 + 5 * jax.random.exponential(ride_key)
    seated = jax.random.bernoulli(seat_key, 0.3)
    return walk, wait, ride, seated
