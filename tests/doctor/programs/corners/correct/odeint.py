import jax.numpy as jnp
from jax import grad


def fixed():
    from jax.experimental.ode import odeint

    return grad(lambda k: odeint(lambda y, t, k: -k * y, 1.0, jnp.linspace(0, 1, 3), k)[-1]), (1.0,)
