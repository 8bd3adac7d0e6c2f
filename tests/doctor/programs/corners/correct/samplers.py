import jax


def fixed():
    return jax.jit(lambda key: jax.random.binomial(key, 50, 0.3)), (jax.random.key(0),)
