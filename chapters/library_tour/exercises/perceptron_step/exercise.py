from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, hard


def _perceptron(params: Any, pixels: np.ndarray, label: Any, *, limit: float = 3, add: bool = True) -> Any:
    signs = np.zeros(len(params["b"]))
    signs[label] = 1
    guess = np.argmax(params["W"] @ pixels + params["b"])
    signs[guess] = add * signs[guess] - 1
    moved = {"W": params["W"] + np.outer(signs, pixels), "b": params["b"] + signs}
    return {name: np.clip(value, -limit, limit) for name, value in moved.items()}


def _perceptron_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(W: Any, b: Any, pixels: Any, label: int, think: str = "") -> Case:
        params = {"W": np.array(W, float), "b": np.array(b, float)}
        return Case(params=params, pixels=np.array(pixels, float), label=np.array(label), think=think)

    W, b = [[1, 0], [0, 1], [0, -1]], [0, 0.5, 0]
    yield (first := case(W, b, [2, 1], 2))
    yield case(W, b, [2, 1], 0)
    yield case([[2.5, -2.5], [2.5, -3], [-3, -3]], [-2.5, -3, 0], [1, 2], 1)
    yield case([[5, 0], [0, -4], [0, 0]], [0, 0, 0], [1, 0], 0)
    think = "Here `b` decides the guess, and one pixel is negative."
    yield (biased := case(W, [0, 2.75, 2.5], [1.25, -0.5], 1, think))
    yield case(
        [[4, 0], [5, 0], [0, 0]], [0, 0, 0], [1, 0], 0, "The guess comes before the clipping, so it is 1."
    )
    # The products are exact eighths and the biases differ by less, so no two scores tie.
    params = {"W": (2 * rng.integers(-10, 10, (12, 1)) + 1) / 8, "b": (rng.permutation(12) + 1) / 128}
    pixels = rng.integers(1, 4, 1).astype(float)
    guess = np.argmax(params["W"] @ pixels + params["b"])
    yield Case(params=params, pixels=pixels, label=np.array((guess + rng.integers(1, 12)) % 12))
    for label in (1, 0):
        untrained = case(np.zeros((3, 2)), np.zeros(3), [2, 1], label)
        yield hard.vary(untrained, {}, "All the scores tie, and `argmax` then guesses the first digit, 0.")
    yield from hard.zeros(first, "pixels")
    yield from hard.scales(first, "pixels", power=0)
    yield from hard.scales(biased, "params", power=0, factors=(2.0**-30, 2.0**20))


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        This digit reader comes from an old tutorial. If it guesses wrongly, it adds the picture to the right
        digit's row of `W` and takes it from the guessed row, and moves those entries of `b` by +1 and −1. A
        right guess adds nothing. Then it clips every parameter to between −3 and 3. Make it run on today's
        JAX, with the same meaning.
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
            think="The guess is the first largest entry of `W @ pixels + b`, and `signs` is +1 at the label "
            "plus −1 at the guess. `W` gains `outer(signs, pixels)`, `b` gains `signs`, and both are "
            "clipped.",
            mistakes=[
                Mistake(
                    lambda *args: _perceptron(*args, add=False),
                    "The guess was right, so the +1 and the −1 should cancel, but only the −1 is left. Did "
                    "`index_add` become `.set`? It is `.add`.",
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
