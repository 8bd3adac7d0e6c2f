"""Keep the large part in integers, and let only the small part become a float."""

import jax.numpy as jnp


def minutes_elapsed(timestamps):
    minutes, seconds = jnp.divmod(timestamps, 60)
    return (minutes - minutes[0]) + (seconds - seconds[0]) / 60
