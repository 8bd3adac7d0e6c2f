import jax


def influences(loss, params, examples, query):
    direction = jax.grad(loss)(params, query)
    return jax.vmap(lambda x: jax.linearize(lambda p: loss(p, x), params)[1](direction))(examples)
