"""Hard inputs, made from an ordinary case. They keep its shapes, so checking them compiles nothing.

    def cases(rng):
        yield (drawn := Case(xs=rng.normal(size=(5, 3))))
        yield from hard.ties(drawn, "xs")
        yield from hard.scales(drawn, "xs", power=1)

An argument may be a pytree. Each case has a note that describes the input, and blames no one mistake.
"""

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from jax import tree

from .describing import format_number
from .values import Arg, Case

__all__ = [
    "aliased",
    "masked",
    "negatives",
    "not_finite",
    "offset",
    "scales",
    "sizes",
    "slow_system",
    "ties",
    "vary",
    "zeros",
]

# Powers of two change no rounding, so an answer is as accurate at these scales as on the ordinary case.
# The small one takes numbers of up to 10 below an epsilon of 1e-6.
_FACTORS = (2.0**-24, 2.0**20)


def vary(
    case: Case, args: Mapping[str, Any], think: str = "", *, scale: Any = None, slack: float = 0
) -> Case:
    """The case with other values for some arguments. `scale` multiplies `atol`, and `slack` adds to it."""
    _require_arguments(case, list(args))
    varied = copy.copy(case)
    varied.args = case.args | Case(**args).args
    varied.think, varied.is_hard, varied.slack = think, True, case.slack + slack
    varied.scale = case.scale if scale is None else scale
    return varied


def ties(case: Case, *names: str) -> Iterator[Case]:
    """Each array holds only its smallest and largest values, and then one value throughout."""

    def two_values(array: np.ndarray) -> np.ndarray:
        return np.where(array > np.nanmedian(array), np.nanmax(array), np.nanmin(array)).astype(array.dtype)

    yield _mapped(case, names, two_values, f"Here {_listed(names)} has ties: many entries are equal.")
    same = f"Here all the entries of {_listed(names)} are equal."
    yield _mapped(case, names, lambda array: np.full_like(array, np.nanmax(array)), same)


def zeros(case: Case, *names: str) -> Iterator[Case]:
    """Every other entry is 0, and then all are."""

    def some(array: np.ndarray) -> np.ndarray:
        return np.where(np.indices(array.shape).sum(axis=0) % 2 == 0, 0, array).astype(array.dtype)

    yield _mapped(case, names, some, f"Here {_listed(names)} holds zeros, which are values like any other.")
    yield _mapped(case, names, np.zeros_like, f"Here {_listed(names)} is 0 throughout.")


def negatives(case: Case, *names: str) -> Iterator[Case]:
    """Every entry is below 0."""
    think = f"Here every entry of {_listed(names)} is negative."
    yield _mapped(case, names, lambda array: -np.abs(array) - 1, think)


def not_finite(case: Case, name: str, values: Sequence[float] = (np.nan, np.inf, -np.inf)) -> Iterator[Case]:
    """The middle entry is each of these values in turn."""
    for value in values:

        def spoil(array: np.ndarray, value: float = value) -> np.ndarray:
            return np.where(np.arange(array.size).reshape(array.shape) == array.size // 2, value, array)

        think = f"Here `{name}` holds {format_number(value)}. Which results should that change, and how?"
        yield _mapped(case, [name], spoil, think, kinds="f")


def masked(
    case: Case, name: str, unused: np.ndarray, values: Sequence[float] = (np.nan, np.inf, 0, -1, 1e30)
) -> Iterator[Case]:
    """The entries where `unused` is true, which must play no part, hold each of these values in turn."""
    for value in values:

        def fill(array: np.ndarray, value: float = value) -> np.ndarray:
            return np.where(unused, value, array).astype(array.dtype)

        think = f"Here the entries of `{name}` that must play no part are {format_number(value)}."
        if not np.isfinite(value):
            think += f" Multiplying by a mask does not remove them, because 0 × {value} is nan."
        yield _mapped(case, [name], fill, think)


def scales(case: Case, *names: str, power: Any, factors: Sequence[float] = _FACTORS) -> Iterator[Case]:
    """The floats are tiny, and then huge.

    The result is of the order of `factor ** power`, and `atol` follows it. A result with parts may have a
    tuple or dict of powers.
    """
    for factor in factors:
        think = (
            f"Here the numbers in {_listed(names)} are very {'small' if factor < 1 else 'large'}, as "
            "they are in some units. A fixed epsilon, threshold or limit suits only numbers of one size."
        )
        scaled = _mapped(case, names, lambda array, by=factor: array * by, think, kinds="f")  # type: ignore[misc]
        scaled.scale = tree.map(lambda each, by=factor: by**each, power)
        yield scaled


def offset(case: Case, *names: str, by: float = 1000, gain: float = 1) -> Iterator[Case]:
    """The floats lie close together, far from 0.

    float32 then holds them to about 10⁻⁷ × `by`. The result may be off by 20 × `gain` times that.
    """
    think = (
        f"Here the numbers in {_listed(names)} are large, and close together. float32 has about seven "
        "digits, so subtract such numbers from one another before you square, multiply or add them."
    )
    shifted = _mapped(case, names, lambda array: array + by, think, kinds="f")
    shifted.slack += 2e-6 * abs(by) * gain
    yield shifted


def aliased(case: Case, name: str, other: str) -> Iterator[Case]:
    """`name` is the very same array as `other`."""
    _require_arguments(case, [other])
    same = vary(case, {name: case.args[other]}, f"Here `{name}` and `{other}` are one and the same array.")
    same.aliases = {name: other}
    yield same


def sizes(make: Callable[[int], Case], around: int = 16, steps: Sequence[int] = (-1, 0, 1)) -> Iterator[Case]:
    """`make(n)` for n at and beside a power of two. Each costs compilations, if n is a length."""
    for step in steps:
        case = make(around + step)
        place = {-1: "one less than ", 0: "", 1: "one more than "}[step]
        yield vary(
            case, {}, case.think or f"Here the size is {around + step:,}, which is {place}a power of two."
        )


def slow_system(n: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The edges and weights of a chain of n nodes. A solver needs about n steps to get from end to end."""
    return np.stack([np.arange(n - 1), np.arange(1, n)], axis=1), rng.uniform(0.5, 2, n - 1)


def _mapped(
    case: Case, names: Sequence[str], change: Callable[[Any], Any], think: str, kinds: str = "fiu"
) -> Case:
    _require_arguments(case, names)
    changed = []

    def leaf(value: Any) -> Any:
        is_number = isinstance(value, np.ndarray | np.generic | float | int) and not isinstance(value, bool)
        if not is_number or np.asarray(value).dtype.kind not in kinds or not np.size(value):
            return value
        changed.append(result := np.asarray(change(np.asarray(value))))
        return result if isinstance(value, np.ndarray | np.generic) else result.item()

    args = {name: tree.map(leaf, case.args[name]) for name in names}
    if not changed or any(isinstance(arg, Arg) for arg in args.values()):
        raise ValueError(
            f"{_listed(names)} holds no {'float' if kinds == 'f' else 'number'} that can be changed. To "
            "change an `Arg`, make a new one and pass it to `hard.vary`."
        )
    return vary(case, args, think)


def _require_arguments(case: Case, names: Sequence[str]) -> None:
    if unknown := [name for name in names if name not in case.args]:
        raise ValueError(f"The case has no argument {unknown[0]!r}. It has {', '.join(case.args)}.")


def _listed(names: Sequence[str]) -> str:
    return ("each of " if len(names) > 1 else "") + " and ".join(f"`{name}`" for name in names)
