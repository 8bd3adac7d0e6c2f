"""WrongValues: the given `token` is `end`"""

import jax
import jax.numpy as jnp


def decode_until(step, state, token, end, limit):
    def goes_on(carry):
        *_, count, ended = carry
        return ~ended & (count < limit)

    def choose(carry):
        state, token, tokens, count, _ = carry
        logits, state = step(state, token)
        token = logits.argmax()
        return state, token, tokens.at[count].set(token), count + (token != end), token == end

    start = state, token, jnp.full(limit, end), 0, token == end
    _, _, tokens, count, _ = jax.lax.while_loop(goes_on, choose, start)
    return tokens, count
