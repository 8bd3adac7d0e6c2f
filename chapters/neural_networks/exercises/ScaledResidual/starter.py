from flax import nnx


class ScaledResidual(nnx.Module):
    def __init__(self, width, hidden, *, rngs):
        ...

    def __call__(self, x):
        ...
