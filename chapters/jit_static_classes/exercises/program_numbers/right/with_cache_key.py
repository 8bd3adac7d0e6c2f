import jax.numpy as jnp

from jaxbook.chapters.jit_static_classes import cache_key


def program_numbers(calls):
    keys = [cache_key(print, *call, static_argnums=0) for call in calls]
    return jnp.array([list(dict.fromkeys(keys)).index(key) for key in keys])
