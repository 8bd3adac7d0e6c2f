import jax.numpy as jnp


def smallest_boiler(is_enough, most):
    low, high = 0, most
    for _ in range(21):
        middle = (low + high) // 2
        low, high = jnp.where(is_enough(middle), low, middle + 1), jnp.where(is_enough(middle), middle, high)
    return high
