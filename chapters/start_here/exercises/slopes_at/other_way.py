"""Each point affects only its own term of the sum, so the sum's gradient lists the derivatives."""

import jax


def slopes_at(f, xs):
    return jax.grad(lambda xs: jax.vmap(f)(xs).sum())(xs)
