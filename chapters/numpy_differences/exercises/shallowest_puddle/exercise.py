from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, constant_size, floats, hard


def _puddle_cases(rng: np.random.Generator) -> Iterator[Case]:
    water = np.array([[0.0, 3.0, 0.0], [2.0, 0.0, 5.0]])
    yield (first := Case(water=water))
    yield Case(water=np.zeros((2, 3)), think="This field is dry. What is the minimum when no cell counts?")
    yield Case(water=rng.uniform(0.1, 2, (2, 3)), think="Every cell of this field is wet.")
    for shape in ((1, 257), (257, 1)):
        strip = rng.uniform(1, 2, shape)
        strip[-1, -1] = rng.uniform(0.1, 0.9)
        yield Case(water=strip, think="Every cell of this narrow field is wet. The last is the shallowest.")
    yield hard.vary(first, {"water": np.array([[4.0, 0, 0], [0, 0, 0]])}, "Here only one cell is wet.")
    yield hard.vary(first, {"water": np.array([[0, 1e9, 0], [0, 0, 0]])}, "The one wet cell is very deep.")
    yield hard.vary(first, {"water": np.array([[0, 2.0, 2], [2, 0, 5]])}, "Here three cells tie.")
    yield hard.vary(
        first,
        {"water": np.array([[0, 3.0, 0], [2, 1e-30, 5]])},
        "Here one cell is barely wet. Any depth above 0 counts, however small.",
        scale=1e-30,
    )
    yield hard.vary(
        first,
        {"water": 1e35 * water},
        "These depths are huge. The task sets no limit, so no finite number is sure to be above them all.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        `water` has shape (h, w), and holds depths of 0 or more. Return the smallest depth that is above 0,
        or infinity (`jnp.inf`) if the whole field is dry. In NumPy, this is
        `water[water > 0].min(initial=np.inf)`.
    """,
    hints=[
        "Under `jit` you cannot remove the dry cells. What could you replace them with?",
        "Zero has no effect on a sum. Which value has no effect on a minimum?",
        "Put `jnp.inf` in the dry cells with `jnp.where`, and take the minimum of the whole array.",
    ],
    values=[
        Values(
            _puddle_cases,
            lambda water: water[water > 0].min(initial=np.inf),
            think="The result is one number: the smallest of the entries that are above 0.",
            mistakes=[
                Mistake(
                    lambda water: water.min(),
                    "That is the smallest depth of all the cells, dry ones included. Zero leaves a sum "
                    "alone, but which value leaves a minimum alone?",
                )
            ],
        )
    ],
    techniques=[constant_size("cells", lambda n: [floats(n, n)], think="`jnp.where` handles them all.")],
)
