"""WrongValues: cotangent of start"""

import jax


def long_run(step, start, xs):
    def run(state, block):
        if block.ndim == 0:
            return step(state, block), None
        return jax.lax.scan(jax.checkpoint(run), state, block)

    k = round(len(xs) ** (1 / 3))
    last = lambda start, xs: run(start, xs.reshape(k, k, k))[0]
    with_rule = jax.custom_vjp(last)
    with_rule.defvjp(
        lambda *args: (last(*args), args),
        lambda args, weights: jax.grad(lambda *args: last(*args).sum(), (0, 1))(*args),
    )
    return with_rule(start, xs)
