import jax
import jax.numpy as jnp


def penalise_repeats(logits, text, length, penalty):
    def lower(i, result):
        return result.at[text[i]].set(logits[text[i]] * penalty ** -jnp.sign(logits[text[i]]))

    return jax.lax.fori_loop(0, length, lower, logits)
