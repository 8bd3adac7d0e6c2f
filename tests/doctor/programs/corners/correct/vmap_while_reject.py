import jax
from jax import lax, vmap


def fixed():
    def f(key):
        def b(s):
            k, sub = jax.random.split(s[0])
            return k, jax.random.uniform(sub)

        return lax.while_loop(lambda s: s[1] < 0.8, b, (key, 0.0))[1]

    return vmap(f), (jax.random.split(jax.random.key(0), 5),)
