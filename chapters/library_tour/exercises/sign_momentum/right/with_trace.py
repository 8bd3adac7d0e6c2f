import optax


def sign_momentum(rate, decay):
    return optax.chain(optax.trace(decay), optax.sign_sgd(rate))
