import jax


def hvp(f, x, v):
    return jax.vjp(jax.grad(f), x)[1](v)[0]
