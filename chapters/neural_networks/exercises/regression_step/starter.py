from flax import nnx


def regression_step(model, optimiser, xs, ys):
    ...
