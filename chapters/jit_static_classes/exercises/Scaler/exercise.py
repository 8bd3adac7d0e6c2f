from collections.abc import Iterator
from dataclasses import FrozenInstanceError
from typing import Any

import numpy as np

from jaxbook.chapters.jit_static_classes._methods import STATIC_SELF, Method
from jaxbook.checking import Case, Exercise, Failure, Mistake, Raised, Technique, Values, WrongSignature

from ..shared import ORDINARY

_APPLY = Method("Scaler", "apply")


def _scale(factor: Any, mode: str, x: np.ndarray) -> np.ndarray:
    return x * factor if mode == "mul" else x / factor


def _scaler_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(factor=2.0, mode="mul", x=np.array([1.0, 6.0]))
    yield Case(factor=4.0, mode="div", x=rng.uniform(1, 9, 2).round(1))
    yield Case(factor=-2, mode="div", x=np.array([1, 6]), think="Division is `/`, even for integers.")


def _scaler_sequences(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(settings=[(2.0, "mul"), (4.0, "mul"), (4.0, "div"), (2.0, "mul")], x=np.array([1.0, 6.0]))
    yield Case(settings=[(factor, "div") for factor in rng.uniform(1, 3, size=2)], x=rng.normal(size=(2, 3)))


def _factor_is_traced(answer: Any, _: np.random.Generator) -> None:
    think = "The factor's value is in the cache's key. Make it a leaf, and keep only `mode` static."
    x = np.ones(2)
    _APPLY.require_one_trace(answer, [(2.0, "mul"), (3.5, "mul")], x, think)
    _APPLY.require_one_trace(answer, [(2, "div"), (3, "div")], x, think)


def _has_no_constructor(failure: Failure) -> bool:
    if isinstance(failure, WrongSignature):
        return not failure.signature.parameters
    return isinstance(failure, Raised) and isinstance(failure.error, FrozenInstanceError)


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Write a class `Scaler(factor, mode)`, whose method `apply(x)` returns x · factor if `mode` is
        `"mul"`, and x / factor if it is `"div"`. The factor is a Python number or a scalar array.
        `jax.jit(lambda scaler, x: scaler.apply(x))` must accept it. You may replace the whole starter.
    """,
    hints=[
        "Which of the two fields is a number to compute with, and which decides what the program is?",
        "`factor` should be a leaf. `mode` is a string that an `if` looks at, so it must be static.",
        "Make it a dataclass with `mode: str = field(metadata={'static': True})`, and put "
        "`@jax.tree_util.register_dataclass` above `@dataclass`.",
    ],
    values=[
        Values(
            _scaler_cases,
            _scale,
            call=lambda answer, factor, mode, x: answer(factor, mode).apply(x),
            shown="Scaler(factor, mode).apply(x)",
            jit=False,
            think='It is `x * factor` for "mul", and `x / factor` for "div".',
            mistakes=[Mistake(lambda factor, mode, x: factor / x, "You divided the factor by x.")],
        ),
        Values(
            _scaler_sequences,
            lambda settings, x: [_scale(factor, mode, x) for factor, mode in settings],
            call=_APPLY.in_turn,
            shown="[jitted(Scaler(*s), x) for s in settings]",
            rule=f"{ORDINARY} One jitted function stays right as the factor and the mode change.",
            jit=False,
            think="It is right outside `jit`. Inside, the object is rebuilt from its leaves and its static "
            "part. Do both fields make that trip, and does `==` on the static part notice a change?",
        ),
    ],
    techniques=[Technique("A new factor of the same type causes no new trace.", _factor_is_traced)],
    advice={
        Raised.matching("Non-hashable static"): STATIC_SELF,
        _has_no_constructor: "A dataclass writes its own `__init__`, from "
        "the names that are annotated in the class's body. Give each field a line such as `factor: float`, "
        "and do not assign to `self`.",
    },
)
