"""A key that is both used and carried on in a scan makes every gust of wind identical."""

import jax
from jax import lax

SOURCE = "https://github.com/blackjax-devs/blackjax/issues/53"
KIND = "key-reuse"
SILENT = True


def broken():
    def gusts(key):
        def minute(key, _):
            return key, jax.random.exponential(key)  # <- here

        return lax.scan(minute, key, length=4)[1]

    return gusts, (jax.random.key(8),)


def fixed():
    def gusts(key):
        def minute(key, _):
            key, sub = jax.random.split(key)
            return key, jax.random.exponential(sub)

        return lax.scan(minute, key, length=4)[1]

    return gusts, (jax.random.key(8),)
