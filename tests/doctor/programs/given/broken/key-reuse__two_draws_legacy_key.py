"""Two players rolling with the same old-style key always tie."""

import jax

SOURCE = "https://github.com/jax-ml/jax/issues/2009"
KIND = "key-reuse"
SILENT = True


def broken():
    def match(key):
        home = jax.random.randint(key, (5,), 1, 7)
        away = jax.random.randint(key, (5,), 1, 7)  # <- here
        return home, away

    return match, (jax.random.PRNGKey(11),)


def fixed():
    def match(key):
        home_key, away_key = jax.random.split(key)
        return jax.random.randint(home_key, (5,), 1, 7), jax.random.randint(away_key, (5,), 1, 7)

    return match, (jax.random.PRNGKey(11),)
