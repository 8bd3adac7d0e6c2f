import jax


def draw_commute(key):
    walk = 12 + 2 * jax.random.normal(jax.random.fold_in(key, 1))
    key, wait_key = jax.random.split(key)
    wait = jax.random.uniform(wait_key, maxval=10)
    key, ride_key = jax.random.split(key)
    ride = 20 + 5 * jax.random.exponential(ride_key)
    seated = jax.random.bernoulli(ride_key, 0.3)
    return walk, wait, ride, seated
