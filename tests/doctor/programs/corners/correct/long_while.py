from jax import lax


def fixed():
    return lambda: lax.while_loop(lambda s: s < 300000, lambda s: s + 1, 0), ()
