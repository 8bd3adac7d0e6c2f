import optax


def sign_momentum(r, d):
    return optax.lion(r, d, d, weight_decay=0.0)
