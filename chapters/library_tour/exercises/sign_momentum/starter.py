import optax


def sign_momentum(rate, decay):
    ...
