from jax.flatten_util import ravel_pytree


def momentum_step(p, v, g, r):
    (p, unravel), (v, _), (g, _) = map(ravel_pytree, (p, v, g))
    return unravel(p - r * (0.9 * v + g)), unravel(0.9 * v + g)
