"""Do what `jax.checkpoint` does: save the first state of each part, and call `vjp` late."""

import jax


def long_run(step, start, xs):
    def stretch(state, xs):
        return jax.lax.scan(lambda state, x: (step(state, x), None), state, xs)[0]

    def in_parts(inner):
        @jax.custom_vjp
        def run(state, xs):
            return stretch(state, xs)

        def forward(state, xs):
            parts = xs.reshape(k, -1)
            last, firsts = jax.lax.scan(lambda s, part: (stretch(s, part), s), state, parts)
            return last, (firsts, parts)

        def backward(saved, weights):
            def undo(weights, first_and_part):
                return jax.vjp(inner, *first_and_part)[1](weights)

            weights, by_parts = jax.lax.scan(undo, weights, saved, reverse=True)
            return weights, by_parts.ravel()

        run.defvjp(forward, backward)
        return run

    k = round(len(xs) ** (1 / 3))
    return in_parts(in_parts(stretch))(start, xs)
