"""BrokenRule: can stop early"""

import jax
import jax.numpy as jnp


def decode_until(step, state, token, end, limit):
    def choose(state, token):
        logits, state = step(state, token)
        return state, logits.argmax()

    def one_place(carry, _):
        state, token, ended = carry
        state, token = choose(state, token)
        token = jnp.where(ended, end, token)
        return (state, token, token == end), token

    _, tokens = jax.lax.scan(one_place, (state, token, False), length=limit)
    return tokens, jnp.sum(tokens != end)
