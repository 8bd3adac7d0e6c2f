"""WrongValues: step of a finite difference"""

import jax


def hvp(f, x, v):
    return (jax.grad(f)(x + v / 64) - jax.grad(f)(x - v / 64)) * 32
