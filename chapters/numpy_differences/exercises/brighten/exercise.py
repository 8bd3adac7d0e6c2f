from collections.abc import Iterator
from functools import partial
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Technique, Values, hard, require


def _pixel_cases(rng: np.random.Generator) -> Iterator[Case]:
    image = np.array([[0, 100], [200, 255]], np.uint8)
    yield (first := Case(image=image, amount=100))
    yield Case(image=image, amount=-150, think="A negative amount darkens, and no pixel may go below 0.")
    for amount in (255, -255, 0, 40):
        yield Case(image=rng.integers(1, 200, (2, 2), np.uint8), amount=amount)
    levels = (rng.permutation(257) % 256).astype(np.uint8).reshape(1, 257)
    for amount in (1, -1, 127, 128, -128, -129, 255, -255, int(rng.integers(2, 127))):
        yield Case(
            image=levels, amount=amount, think="This image is one row, with every level from 0 to 255."
        )
    yield hard.vary(first, {"image": np.zeros((2, 2), np.uint8)}, "This image is black throughout.")


def _wrapped(image: np.ndarray, amount: int, low: int, high: int) -> np.ndarray:
    return np.clip(image.astype(int) + amount, low, high) % 256


def _returns_bytes(answer: Any, _: np.random.Generator) -> None:
    dtype = jax.eval_shape(answer, jax.ShapeDtypeStruct((2, 2), np.uint8), 100).dtype
    require(
        dtype == np.uint8,
        f"The values are right, but a uint8 image came back as {dtype}. JAX does not go back to uint8 "
        "by itself, even when every value would fit. Convert the result with `.astype`.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        `image` has shape (h, w) and dtype uint8, so its pixels run from 0 to 255. Add `amount`, a Python
        integer from −255 to 255, to every pixel. A pixel that would leave the range stops at 0 or 255.
    """,
    hints=[
        "What is the dtype of `image + 100`? What is 200 + 100 in that dtype?",
        "A Python integer is weakly typed, so it does not widen the image. You must, before you add.",
        "Convert with `.astype(jnp.int32)`, add, limit with `jnp.clip`, and convert back.",
    ],
    values=[
        Values(
            _pixel_cases,
            lambda image, amount: np.clip(image.astype(int) + amount, 0, 255),
            think="Each pixel should be its old value plus `amount`, limited to the range 0 to 255.",
            mistakes=[
                Mistake(
                    partial(_wrapped, low=low, high=high),
                    "Some sums wrapped round. That happens to any integer outside 0 to 255 that lands in "
                    "uint8, whether by an addition in that dtype or by `.astype`. There are four steps: "
                    "widen, add, clip at both ends, and narrow. Is one missing, or out of order?",
                )
                for low, high in ((-255, 510), (0, 510), (-255, 255))
            ],
        )
    ],
    techniques=[Technique("The result has dtype uint8.", _returns_bytes)],
)
