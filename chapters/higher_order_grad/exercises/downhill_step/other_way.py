"""A `lambda` can do the work of both options, at the price of calling `f` twice."""

import jax


def downhill_step(f, data, params, rate):
    gradient = jax.grad(lambda params: f(data, params)[0])(params)
    return params - rate * gradient, *f(data, params)
