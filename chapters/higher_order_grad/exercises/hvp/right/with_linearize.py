import jax


def hvp(f, x, v):
    return jax.linearize(jax.grad(f), x)[1](v)
