from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, constant_size, floats


def _puddle_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(water=np.array([[0.0, 3.0, 0.0], [2.0, 0.0, 5.0]]))
    yield Case(water=np.zeros((1, 2)), think="This field is dry. What is the minimum when no cell counts?")
    deep = np.array([[4e9, 0.0], [7e9, rng.uniform(1.5e9, 2e9)]])
    yield Case(water=deep, think="No finite number is larger than every depth.")
    damp = rng.uniform(0.001, 0.01, (3, 4))
    damp[1, 2] = 1e-30
    yield Case(water=damp, think="Every cell of this field is wet. Any depth above 0 counts, however small.")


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
                    lambda water: water.min() if water.any() else np.nan,
                    "A dry cell won. Zero leaves a sum alone, but which value leaves a minimum alone?",
                )
            ],
        )
    ],
    techniques=[constant_size("cells", lambda n: [floats(n, n)], think="`jnp.where` handles them all.")],
)
