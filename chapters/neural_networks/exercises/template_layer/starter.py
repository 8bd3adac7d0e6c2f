from flax import nnx


def template_layer(templates):
    ...
