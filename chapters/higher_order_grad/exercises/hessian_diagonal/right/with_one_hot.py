import jax
import jax.numpy as jnp


def hessian_diagonal(f, x):
    n = len(x)
    product = lambda v: jax.jvp(jax.grad(f), (x,), (v,))[1]
    entry = lambda i: product(jax.nn.one_hot(i, n))[i]
    return jax.lax.map(entry, jnp.arange(n), batch_size=64)
