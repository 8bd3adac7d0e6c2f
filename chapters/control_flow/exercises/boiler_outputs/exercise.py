from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, floats, hard, ints, no_loop


def _outputs(modes: np.ndarray, insides: np.ndarray) -> np.ndarray:
    outputs = np.zeros(len(modes))
    for i, (mode, inside) in enumerate(zip(modes, insides, strict=True)):
        if mode == 0 and inside < 5:
            outputs[i] = 3
        elif mode == 1:
            outputs[i] = max(20 - inside, 0)
        elif mode == 2:
            outputs[i] = 8
    return outputs


def _output_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(modes=np.array([0, 1, 2, 0, 1]), insides=np.array([2.0, 17.5, 25.0, 12.0, 23.0])))
    yield Case(modes=np.array([1, 0, 0, 1, 2]), insides=np.array([20.0, 5.0, 4.5, -3.0, 0.0]))
    yield Case(modes=np.array([3, -1, 2, 7, -2]), insides=np.array([2.0, 2.0, 2.0, 15.0, 1.0]))
    yield Case(modes=np.array([1]), insides=np.array([17.5]), think="With one boiler, the shape is (1,).")
    yield Case(modes=rng.integers(-4, 6, 257), insides=rng.uniform(-5, 25, 257))
    yield hard.vary(first, {"modes": np.ones(5, int)}, "Here all the boilers are in one mode.")
    yield hard.vary(
        first,
        {"modes": np.array([0, 0, 0, 1, 1]), "insides": np.array([5 - 2.0**-21, 0, -8, 0, 19.99])},
        "The first temperature is only just below 5. Temperatures of 0 and below are ordinary ones.",
    )
    yield hard.vary(
        first,
        {"modes": np.array([256, 2**16 + 1, 2**24 + 2, -3, -4]), "insides": np.full(5, 2.0)},
        "Every mode but 0, 1 and 2 is a fault, however far from them it is.",
    )
    extreme = {"insides": np.array([-1e6, -1e6, 1e6, 1e6, 1e6])}
    yield hard.vary(first, extreme, "The task sets no limit on the temperatures, or on the output of mode 1.")
    faulty = hard.vary(first, {"modes": np.array([2, 1, 3, 0, -1])})
    yield from hard.masked(faulty, "insides", np.array([1, 0, 1, 0, 1], bool), [np.nan, -np.inf, np.inf])


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Each of n boilers has an integer mode and a room temperature, in `modes` and `insides`. Return their
        outputs in kW, with shape (n,). Mode 0 guards against frost: 3 below 5 °C, and otherwise 0. Mode 1
        gives 1 for each degree below 20 °C (so 2.5 at 17.5 °C), and never less than 0. Mode 2 always gives 8.
        Any other mode is a fault, and gives 0. A temperature that the mode does not use may be NaN or
        infinite.
    """,
    hints=[
        "Write it for one boiler. What does `switch` do with a mode of 7, or of −1?",
        "It clamps the index, so a faulty boiler would run at full power. Give faults a branch of their own.",
        "Add a fourth branch that returns 0.0, switch on `jnp.where((mode >= 0) & (mode <= 2), mode, 3)`, "
        "and `vmap` the function.",
    ],
    values=[
        Values(
            _output_cases,
            _outputs,
            think="Mode 0 gives 3 if inside < 5, mode 1 gives max(20 − inside, 0), and mode 2 gives 8. "
            "Everything else gives 0.",
            mistakes=[
                Mistake(
                    lambda modes, insides: _outputs(modes.clip(0, 2), insides),
                    "These are the outputs if a faulty mode counts as the nearest real one. Do you use the "
                    "mode as an index? `switch` clamps its index.",
                ),
                Mistake(
                    lambda modes, insides: _outputs(modes.clip(0, None), insides),
                    "These are the outputs if a negative mode counts as mode 0. Do you use the mode as an "
                    "index? `switch` clamps its index at the low end too.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "(index|Pred) must be (a )?scalar"
        ): "`cond` and `switch` make one decision. Write the function for one boiler and "
        "`vmap` it, or choose entry by entry with `jnp.where`.",
        Raised.matching("equal output types"): "All the branches must give one shape and one dtype. Is there "
        "a 0 or an 8 that should be 0.0 or 8.0?",
        Raised.matching("same dtypes"): "This operation does not mix dtypes. Is there a 0 or an 8 that "
        "should be 0.0 or 8.0?",
    },
    techniques=[no_loop("boilers", lambda n: [ints(n), floats(n)], think="Let `vmap` do the looping.")],
)
