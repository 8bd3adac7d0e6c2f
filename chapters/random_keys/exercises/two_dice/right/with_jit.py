import jax
from jax import random as r

two_dice = jax.jit(lambda key, n: r.randint(key, (2, n), 1, 7), static_argnums=1)
