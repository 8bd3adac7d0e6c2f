from flax import nnx


class PeakScaler(nnx.Module):
    def __init__(self, channels):
        ...

    def __call__(self, x):
        ...
