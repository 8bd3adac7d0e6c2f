import jax


def longest_burn(b):
    return jax.lax.scan(lambda n, on: ((n + 1) * on,) * 2, 0.0, b)[1].max()
