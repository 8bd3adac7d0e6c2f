from collections.abc import Iterator
from typing import Any

import equinox as eqx
import jax
import numpy as np
from flax import nnx

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, hard, require

from ..shared import Arrays, linear_from, require_shapes


class _Source(nnx.Module):
    def __init__(self, params: Arrays) -> None:
        height, width, n_in, n_out = params["conv.kernel"].shape
        inits: Arrays = {
            "kernel_init": lambda *_: params["conv.kernel"],
            "bias_init": lambda *_: params["conv.bias"],
        }
        self.conv = nnx.Conv(n_in, n_out, (height, width), padding="VALID", rngs=nnx.Rngs(0), **inits)
        self.head = linear_from(params["head.kernel"], params["head.bias"])

    def __call__(self, images: jax.Array) -> jax.Array:
        return self.head(nnx.relu(self.conv(images)).reshape(len(images), -1))


class _Target(eqx.Module):
    conv: eqx.nn.Conv2d
    head: eqx.nn.Linear

    def __init__(self, params: Arrays) -> None:
        height, width, n_in, n_out = params["conv.kernel"].shape
        n_features, classes = params["head.kernel"].shape
        self.conv = eqx.nn.Conv2d(n_in, n_out, (height, width), key=jax.random.key(0))
        self.head = eqx.nn.Linear(n_features, classes, key=jax.random.key(0))

    def __call__(self, image: jax.Array) -> jax.Array:
        return self.head(jax.nn.relu(self.conv(image)).ravel())


def _drawn(
    rng: np.random.Generator, image: tuple[int, int], kernel: tuple[int, int, int, int], classes: int
) -> Case:
    features = (image[0] - kernel[0] + 1) * (image[1] - kernel[1] + 1) * kernel[3]
    shapes = {
        "conv.kernel": kernel,
        "conv.bias": kernel[3:],
        "head.kernel": (features, classes),
        "head.bias": (classes,),
    }
    params = {name: rng.uniform(-1, 1, shape).round(2) for name, shape in shapes.items()}
    return Case(params=params, images=rng.normal(size=(3, *image, kernel[2])).round(2))


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (drawn := _drawn(rng, (3, 4), (2, 2, 2, 2), 2))
    yield _drawn(rng, (6, 3), (3, 2, 4, 5), 3)
    yield _drawn(rng, (2, 3), (1, 3, 1, 1), 1)
    yield from hard.zeros(drawn, "images")


def _logits(params: Arrays, images: np.ndarray, order: tuple[int, ...] = (0, 1, 2, 3)) -> np.ndarray:
    kernel = params["conv.kernel"]
    windows = np.lib.stride_tricks.sliding_window_view(images, kernel.shape[:2], axis=(1, 2))
    maps = np.maximum(np.einsum("bijcuv,uvco->bijo", windows, kernel) + params["conv.bias"], 0)
    return maps.transpose(order).reshape(len(images), -1) @ params["head.kernel"] + params["head.bias"]


def _with_kernel(params: Arrays, ported: np.ndarray) -> Arrays:
    return params | {"conv.kernel": ported.transpose(2, 3, 1, 0)}


def _reshaped(kernel: np.ndarray) -> np.ndarray:
    return kernel.reshape(kernel.transpose(3, 2, 0, 1).shape)


def _leaves(model: Any) -> Arrays:
    return {jax.tree_util.keystr(path)[1:]: leaf for path, leaf in jax.tree.leaves_with_path(model)}


def _run(answer: Any, params: Arrays, images: Any) -> Any:
    # Drawing random weights would cost a compilation for each of them.
    abstract = eqx.filter_eval_shape(_Target, params)
    target = jax.tree.map(lambda leaf: jax.device_put(np.full(leaf.shape, 0.5, leaf.dtype)), abstract)
    ported = answer(_Source(params), target)
    require(
        isinstance(ported, _Target),
        f"`port_to_equinox` returned {type(ported).__name__}, expected a model of the same "
        "class as `target`.",
        advice="`eqx.tree_at` changes nothing in place. Return its result.",
    )
    advice = (
        "Each leaf must be an array with the shape that it has in `target`. Read a variable with `[...]`."
    )
    require_shapes("The leaves of your model", _leaves(ported), _leaves(target), advice)
    return jax.vmap(ported)(images.transpose(0, 3, 1, 2))


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        `source` is an NNX model, and `target` is the same design in Equinox, with other weights. Each has two
        layers, both with a bias: a convolution `conv` without padding, and a linear layer `head`. They
        compute:

        ```python
        head(relu(conv(images)).reshape(len(images), -1))  # source: (batch, height, width, channels)
        head(relu(conv(image)).ravel())                    # target: (channels, height, width)
        ```

        Return a copy of `target` that gives each image the same logits as `source` does. Each of its four
        arrays must keep its shape. Neither the images nor the kernels need be square. Transposing the head's
        kernel is not enough: why not?
    """,
    hints=[
        "Both models flatten the feature maps. In which order does each of them list the entries?",
        "The rows of the source's head run over (position, channel). The columns of the target's run over "
        "(channel, position). The convolution's kernel tells you how many channels there are.",
        "Reshape the head's kernel to (positions, channels, classes), reverse its axes, and reshape it to "
        "(classes, -1). Put all four arrays in with `eqx.tree_at`. The convolution's bias "
        "needs the shape (out, 1, 1).",
    ],
    values=[
        Values(
            _cases,
            _logits,
            call=_run,
            shown="logits",
            think="All four arrays must be ported. Check the order of the axes in the convolution's kernel, "
            "and the order in which the head reads the flattened maps.",
            mistakes=[
                Mistake(
                    lambda params, images: _logits(params, images, (0, 3, 1, 2)),
                    "The head still expects the entries in the order (height, width, channel), but the "
                    "target flattens (channel, height, width). Reorder the head's inputs to match.",
                ),
                Mistake(
                    lambda params, images: _logits(
                        _with_kernel(params, _reshaped(params["conv.kernel"])), images
                    ),
                    "The convolution's kernel was reshaped, which keeps its numbers in their "
                    "old order. Use `transpose`.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "FrozenInstanceError"
        ): "An Equinox module cannot be changed. `eqx.tree_at` makes a copy with other leaves."
    },
)
