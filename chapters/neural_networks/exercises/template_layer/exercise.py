from collections.abc import Iterator
from typing import Any

import numpy as np
from flax import nnx

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, hard, require

from ..shared import KEEP_THE_BOX, arrays_of, require_shapes

_AXES = (
    "The kernel's axes are (height, width, channels, count), and the bias has one entry for each template."
)


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (
        drawn := Case(
            templates=rng.normal(size=(2, 2, 2, 2)).round(1), images=rng.normal(size=(1, 3, 4, 2)).round(1)
        )
    )
    yield Case(templates=rng.normal(size=(5, 3, 2, 4)), images=rng.normal(size=(2, 4, 6, 4)))
    yield Case(templates=rng.normal(size=(1, 1, 3, 1)), images=rng.normal(size=(1, 2, 3, 1)))
    yield from hard.zeros(drawn, "templates")
    yield from hard.negatives(drawn, "templates")
    yield from hard.scales(drawn, "templates", "images", power=2)


def _products(templates: np.ndarray, images: np.ndarray) -> np.ndarray:
    windows = np.lib.stride_tricks.sliding_window_view(images, templates.shape[1:3], axis=(1, 2))
    return np.einsum("bijcuv,kuvc->bijk", windows, templates)


def _halves(templates: np.ndarray) -> np.ndarray:
    return np.array([np.sum(template**2) / 2 for template in templates])


def _reshaped(templates: np.ndarray) -> np.ndarray:
    return np.moveaxis(templates.reshape(*templates.shape[1:], -1), -1, 0)


def _run(answer: Any, templates: Any, images: Any) -> Any:
    layer = answer(templates.astype(np.float32))  # A layer's variables are float32, even in 64-bit mode.
    require(
        isinstance(layer, nnx.Conv),
        f"`template_layer` returned {type(layer).__name__}, expected an `nnx.Conv`.",
    )
    count, *window = templates.shape
    found, wanted = arrays_of(layer), {"kernel": np.zeros((*window, count)), "bias": np.zeros(count)}
    advice = _AXES if found.keys() == wanted.keys() else f"Both must be in an `nnx.Param`. {KEEP_THE_BOX}"
    require_shapes(f"For templates of shape {templates.shape}, the layer's parameters", found, wanted, advice)
    return layer(images)


def _padded(templates: np.ndarray, images: np.ndarray) -> np.ndarray:
    margins = [((size - 1) // 2, size // 2) for size in templates.shape[1:3]]
    return np.pad(images, [(0, 0), *margins, (0, 0)])


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        A convolution can search for given patterns without any training. `templates` has shape (count,
        height, width, channels). Return an `nnx.Conv` whose output channel k gives each window of an image
        the score `sum(window * templates[k]) - sum(templates[k] ** 2) / 2`. The template with the highest
        score is then the one nearest to that window. Use only windows that fit inside the image. The layer's
        `kernel` and `bias` must stay parameters, so that it could be trained further.
    """,
    hints=[
        "Which term of the score depends on the window, and which is the same everywhere?",
        'Make a layer with `channels` in, `count` out and `padding="VALID"`. Any `nnx.Rngs` will do, since '
        "you replace its weights. In which order are the axes of its kernel?",
        "Set `layer.kernel[...]` to `templates.transpose(1, 2, 3, 0)`. For the bias, sum over "
        "axes 1, 2 and 3.",
    ],
    values=[
        Values(
            _cases,
            lambda templates, images: _products(templates, images) - _halves(templates),
            call=_run,
            shown="template_layer(templates)(images)",
            think=_AXES,
            mistakes=[
                Mistake(
                    _products,
                    "Those are the products alone. The second term of the score is the layer's bias.",
                ),
                Mistake(
                    lambda templates, images: _products(templates, images) + _halves(templates),
                    "The layer adds its bias, so the bias must be negative.",
                ),
                Mistake(
                    lambda templates, images: _products(_reshaped(templates), images) - _halves(templates),
                    "`reshape` gives the kernel the right shape, but keeps the numbers in their old order. "
                    "To move an axis, use `transpose`.",
                ),
                Mistake(
                    lambda templates, images: (
                        _products(templates, _padded(templates, images)) - _halves(templates)
                    ),
                    'The result is as large as the image, because the default padding is "SAME".',
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "(?i)broadcast"
        ): f"Does each array have the shape of the variable that it goes into? {_AXES}"
    },
)
