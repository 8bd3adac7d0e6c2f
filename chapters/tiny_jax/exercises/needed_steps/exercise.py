from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values


def _needed(steps: list[Any], outputs: list[str]) -> np.ndarray:
    names = set(outputs)
    for _ in steps:
        names |= {arg for result, _, args in steps if result in names for arg in args}
    return np.array([result in names for result, _, _ in steps])


def _read_by_any(steps: list[Any], outputs: list[str]) -> np.ndarray:
    names = {*outputs, *(arg for _, _, args in steps for arg in args)}
    return np.array([result in names for result, _, _ in steps])


def _program_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(steps=[("b", "sin", ["a"]), ("c", "cos", ["a"]), ("d", "mul", [2.0, "c"])], outputs=["d"])
    chain = [("b", "sin", ["a"]), ("c", "exp", ["b"]), ("d", "cos", ["c"]), ("e", "mul", ["d", "d"])]
    yield Case(
        steps=chain,
        outputs=["e"],
        think="Here the steps form a chain. A needed step makes its own arguments needed, and so on.",
    )
    yield Case(steps=chain, outputs=["b"])
    yield Case(steps=chain, outputs=["a"], think="This output is an input, so no step is needed.")
    for count in (1, 3):
        names = [f"v{number}" for number in rng.permutation(22)]
        steps = [(names[i], "add", [names[j] for j in rng.integers(i, size=2)]) for i in range(2, 22)]
        yield Case(steps=steps, outputs=names[-count:])
    yield Case(steps=chain, outputs=[], think="Here there is no output, so no step is needed.")
    yield Case(steps=[], outputs=["a"], think="Here the program has no steps.")
    yield Case(
        steps=chain,
        outputs=["d", "b", "a", "b"],
        think="Here the outputs are in no order, and one is listed twice.",
    )
    yield Case(
        steps=[
            ("mul", "sin", ["a"]),
            ("b", "exp", [0.0]),
            ("ab", "cos", ["a"]),
            ("c", "cos", ["a"]),
            ("d", "select", [1.0, "b", "c"]),
            ("abc", "mul", ["d", "d"]),
        ],
        outputs=["abc"],
        think="Here one step has three arguments, and one has only a constant. Some names are parts of "
        "others, and one is also that of a primitive.",
    )
    yield Case(steps=chain[:1], outputs=["b"], think="Here the program has only one step.")
    # Two chains take turns, so that neither is too deep for an answer that uses recursion.
    long = [(f"v{i + 2}", "sin", [f"v{i}"]) for i in range(130)]
    yield Case(steps=long, outputs=["v129"], think="Here an output depends on a step that is far before it.")


def _as_flags(answer: Any, steps: list[Any], outputs: list[str]) -> Any:
    flags = answer(steps, outputs)
    return np.array(flags) if isinstance(flags, list | tuple) else flags


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        A recording keeps every step, even one whose result is never used. Find the steps that a compiler must
        keep. `steps` lists a program in the order that it runs, and each step is a triple such as
        `("c", "mul", ["a", 2.0])`: a new name for the result, the primitive, and the arguments. An argument
        is a float, or the name of an input or of an earlier result. `outputs` is a list of such names. There
        are at most 200 steps. Return a list with one bool for each step: whether any output depends on it.
    """,
    hints=[
        "For which step can you tell at once whether it is needed: the first or the last?",
        "Go backwards, with a set of the names that are needed so far. It starts as the outputs.",
        "If a step's result is in the set, add its arguments. At the end, look up each result in the set.",
    ],
    values=[
        Values(
            _program_cases,
            _needed,
            call=_as_flags,
            jit=False,
            think="A step is needed if its result is an output, or an argument of a step that is needed.",
            mistakes=[
                Mistake(
                    _read_by_any,
                    "That keeps each step that another step reads. But that other step may not be needed.",
                ),
                Mistake(
                    lambda steps, outputs: _needed(steps, outputs)[::-1],
                    "Your list is back to front. Return it in the order of `steps`.",
                ),
                Mistake(
                    lambda steps, outputs: _needed(steps, outputs[:1]),
                    "Those are the steps that the first output needs. The other outputs count too.",
                ),
                Mistake(
                    lambda steps, outputs: _needed(steps, outputs[-1:]),
                    "Those are the steps that the last output needs. The other outputs count too.",
                ),
            ],
        )
    ],
)
