import jax
import jax.numpy as jnp


def decode_until(step, state, token, end, limit):
    def choose(carry):
        i, state, tokens = carry
        logits, state = step(state, tokens[i])
        return i + 1, state, tokens.at[i + 1].set(jnp.argmax(logits))

    first = choose((0, state, jnp.full(limit + 1, end).at[0].set(token)))
    tokens = jax.lax.while_loop(lambda c: (c[0] < limit) & (c[2][c[0]] != end), choose, first)[2][1:]
    return tokens, jnp.count_nonzero(tokens - end)
