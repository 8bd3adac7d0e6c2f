import jax.numpy as jnp
from jax import jit


def fixed():
    from jax.experimental import checkify

    def f(x):
        checkify.check(x.sum() > 0, "no")
        return jnp.log(x)

    return jit(checkify.checkify(f, checkify.all_checks)), (jnp.ones(2),)
