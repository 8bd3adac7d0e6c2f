import optax
from flax import nnx


def tune_part(model, name, xs, ys, rate):
    ...
