"""Optax has each of the three parts: an exponential moving average, a sign and a scale."""

import optax


def sign_momentum(rate, decay):
    return optax.chain(optax.ema(decay, debias=False), optax.scale_by_sign(), optax.scale(-rate))
