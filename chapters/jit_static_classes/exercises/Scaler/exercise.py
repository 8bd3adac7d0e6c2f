from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.chapters.jit_static_classes._methods import STATIC_SELF, Method
from jaxbook.checking import Case, Exercise, Mistake, Raised, Technique, Values, WrongSignature, hard

from ..shared import ORDINARY

_APPLY = Method("Scaler", "apply")


def _scale(factor: Any, mode: str, x: np.ndarray) -> np.ndarray:
    return x * factor if mode == "mul" else x / factor


def _scaler_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (times := Case(factor=2.0, mode="mul", x=np.array([1.0, 6.0])))
    yield (over := Case(factor=4.0, mode="div", x=rng.uniform(1, 9, 2).round(1)))
    integers = "Here `x` holds integers, but the result need not. The factor may be negative, or a fraction."
    yield Case(factor=-2, mode="div", x=np.array([1, 6]), think=integers)
    yield Case(factor=0.25, mode="mul", x=np.array([1, 6]), think=integers)
    yield Case(factor=np.float64(-1.5), mode="mul", x=np.array([2.5, -3.0]))
    yield hard.vary(times, {"factor": 0.0}, 'With "mul", a factor of 0 is a factor like any other.')
    for case, power in ((times, 1), (over, -1)):
        yield from hard.scales(case, "factor", power=power)
        yield from hard.scales(case, "x", power=1)
        yield from hard.not_finite(case, "x", [np.nan, np.inf])
        yield hard.vary(
            case,
            {"mode": case.args["mode"].upper().lower()},
            "This `mode` was built at run time. It equals the string in your code, but is another object.",
        )


def _scaler_sequences(rng: np.random.Generator) -> Iterator[Case]:
    settings = [(2.0, "mul"), (4.0, "mul"), (4.0, "div"), (2.0, "mul"), (-0.5, "div"), (0.0, "mul")]
    yield Case(settings=[*settings, (2.0**-30, "div")], x=np.array([1.0, 6.0]))
    yield Case(settings=[(factor, "div") for factor in rng.uniform(1, 3, size=2)], x=rng.normal(size=(2, 3)))


def _factor_is_traced(answer: Any, _: np.random.Generator) -> None:
    think = "Is the factor's value in the cache's key? Make it a leaf, and keep only `mode` static."
    x = np.ones(2)
    _APPLY.require_one_trace(answer, [(2.0, "mul"), (3.5, "mul")], x, think)
    _APPLY.require_one_trace(answer, [(2, "div"), (3, "div")], x, think)
    _APPLY.require_one_trace(answer, [(jax.device_put(np.float32(f)), "mul") for f in (2, 3.5)], x, think)


_FIELDS = (
    "A dataclass writes its own `__init__`, from the names that are annotated in the class's body. So each "
    "field needs a line such as `factor: float`."
)


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Write a class `Scaler(factor, mode)`, whose method `apply(x)` returns x · factor if `mode` is `"mul"`,
        and x / factor if it is `"div"`. The factor is a Python number or a scalar array, and is not 0 with
        `"div"`. `jax.jit(lambda scaler, x: scaler.apply(x))` must accept a `Scaler`. `x` may hold NaN or
        infinity. You may replace the whole starter.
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
            mistakes=[
                Mistake(
                    lambda factor, mode, x: x * factor if mode == "mul" else factor / x,
                    "That is the factor divided by x. Which of the two comes first in your division?",
                ),
                Mistake(
                    lambda factor, mode, x: x / factor if mode == "mul" else x * factor,
                    "Each mode gives the other's result. Which one does your condition test for?",
                ),
            ],
        ),
        Values(
            _scaler_sequences,
            lambda settings, x: [_scale(factor, mode, x) for factor, mode in settings],
            call=_APPLY.in_turn,
            shown="[jitted(Scaler(*s), x) for s in settings]",
            rule=f"{ORDINARY} One jitted function stays right as the factor and the mode change.",
            jit=False,
            think="It passed outside `jit`. Inside, the object is rebuilt from its leaves and its static "
            "part. Do both fields make that trip, and does `==` on the static part notice a change?",
        ),
        Values(
            lambda rng: [
                Case(factor=np.float64(4), mode=mode, x=rng.uniform(1, 9, 2)) for mode in ("mul", "div")
            ],
            _scale,
            call=lambda answer, factor, mode, x: _APPLY.after_a_trace(answer(factor, mode), x),
            shown="Scaler(factor, mode).apply(x)",
            rule="A scaler still works outside `jit` after a call of `jax.jit(scaler.apply)`.",
            jit=False,
            think="It was right the first time. Does a call of `apply` change the scaler?",
        ),
    ],
    techniques=[Technique("A new factor of the same type causes no new trace.", _factor_is_traced)],
    advice={
        Raised.matching("Non-hashable static"): STATIC_SELF,
        Raised.matching("FrozenInstanceError"): f"A frozen class cannot assign to `self`. {_FIELDS}",
        WrongSignature.where(lambda failure: not failure.signature.parameters): "This takes no arguments. "
        f"A plain class needs an `__init__` with both. {_FIELDS}",
    },
)
