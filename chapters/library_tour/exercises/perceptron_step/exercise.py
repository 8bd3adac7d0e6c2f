from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values


def _perceptron(params: Any, pixels: np.ndarray, label: Any, *, limit: float = 3, add: bool = True) -> Any:
    signs = np.zeros(len(params["b"]))
    signs[label] = 1
    guess = np.argmax(params["W"] @ pixels + params["b"])
    signs[guess] = add * signs[guess] - 1
    moved = {"W": params["W"] + np.outer(signs, pixels), "b": params["b"] + signs}
    return {name: np.clip(value, -limit, limit) for name, value in moved.items()}


def _perceptron_cases(rng: np.random.Generator) -> Iterator[Case]:
    params = {"W": np.array([[1.0, 0.0], [0.0, 1.0], [0.0, -1.0]]), "b": np.array([0.0, 0.5, 0.0])}
    for label in (2, 0):
        yield Case(params=params, pixels=np.array([2.0, 1.0]), label=np.array(label))
    params = {"W": np.array([[2.5, -2.5], [2.5, -3.0]]), "b": np.array([-2.5, -3.0])}
    yield Case(params=params, pixels=np.array([1.0, 2.0]), label=np.array(1))
    yield Case(
        params={"W": np.array([[5.0, 0.0], [0.0, -4.0]]), "b": np.zeros(2)},
        pixels=np.array([1.0, 0.0]),
        label=np.array(0),
    )
    # The products are exact quarters and the biases differ by less, so no two scores tie.
    params = {"W": rng.integers(-10, 11, (4, 3)) / 4, "b": rng.permutation(4) / 16}
    pixels = rng.integers(1, 4, 3).astype(float)
    guess = np.argmax(params["W"] @ pixels + params["b"])
    yield Case(params=params, pixels=pixels, label=np.array((guess + rng.integers(1, 4)) % 4))


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        This digit reader comes from an old tutorial. If it guesses wrongly, it adds the picture to the
        right digit's row of `W` and takes it from the guessed row, and moves those entries of `b` by +1 and
        −1. A right guess adds nothing. Then it clips every parameter to between −3 and 3. Make it run on
        today's JAX, with the same meaning.
    """,
    hints=[
        "Which name does the error complain of? Is it in the table?",
        "Five things have gone: two from `jax.ops`, two for trees, and the keywords of `clip`.",
        "Use `.at[label].set(1.0)`, `.at[guess].add(-1.0)`, `jax.tree.map` twice, and `min=` and `max=`.",
    ],
    values=[
        Values(
            _perceptron_cases,
            _perceptron,
            think="`signs` is +1 at the label plus −1 at the guess. `W` gains `outer(signs, pixels)`, "
            "`b` gains `signs`, and both are clipped.",
            mistakes=[
                Mistake(
                    lambda *args: _perceptron(*args, add=False),
                    "The guess was right, so the +1 and the −1 should cancel. `index_add` is `.add`, not "
                    "`.set`.",
                ),
                Mistake(lambda *args: _perceptron(*args, limit=np.inf), "The result has not been clipped."),
            ],
        )
    ],
    advice={
        Raised.matching(
            "module 'jax.*' has no attribute|keyword argument 'a_m"
        ): "JAX has no such name today. Check its spelling, and look in the table of removed names."
    },
)
