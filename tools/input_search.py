"""Many more inputs for an exercise than its check can afford.

They are variations of its cases. A file `inputs.py` in the exercise's folder can narrow and widen them:

    def allows(xs, width): ...   whether the statement allows this input, as the reference would get it
    def draw(rng): ...           yields more cases, of sorts that no variation of the others would reach
"""

import importlib
import importlib.util
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from jax import tree

from jaxbook.checking import Arg, Case, Exercise, Trial, hard

_SEEDS = 3
LONG = 257  # One past a power of two, and past what a byte can count.
_LENGTHS = (1, 17, LONG)

Labelled = Iterator[tuple[str, Case]]


@dataclass(frozen=True)
class Probe:
    """An input, how it was made, and what the reference gives for it."""

    trial: Trial
    label: str
    expected: Any

    @property
    def is_spoilt(self) -> bool:
        """Whether one entry was made NaN or infinite, so that only the finite results are settled."""
        return "one entry" in self.label


def probes(exercise: Exercise) -> list[Probe]:
    """The inputs that the exercise allows and its reference can answer. Like shapes come together."""
    name = f"jaxbook.chapters.{exercise.chapter}.exercises.{exercise.name}.inputs"
    own = vars(importlib.import_module(name)) if exercise.chapter and importlib.util.find_spec(name) else {}
    rng = np.random.default_rng(2**32)
    seeds = [list(exercise.trials(np.random.default_rng(seed))) for seed in range(1, _SEEDS + 1)]
    drawn = list(own["draw"](rng)) if "draw" in own else []
    found: dict[Any, Probe] = {}
    for group, trials in enumerate(seeds[0]):
        cases = [each.case for each in trials]
        candidates: list[tuple[str, Case, Case | None]]
        candidates = [("another seed", each.case, None) for seed in seeds for each in seed[group]]
        alike = (case for case in drawn if case.args.keys() == cases[0].args.keys())
        candidates += [("inputs.py", case, None) for case in alike]
        ordinary = [case for case in cases if not case.is_hard] or cases
        for base in dict.fromkeys([ordinary[0], ordinary[-1]]):
            candidates += [(label, case, base) for label, case in _variations(base, cases, rng)]
        candidates += [(label, case, None) for label, case in _resized(ordinary[-1], rng)]
        for label, case, origin in candidates:
            key = (
                group,
                _texts(case),
                *((each.shape, each.tobytes()) for each in arrays_in(case.for_reference())),
            )
            if key not in found and _is_allowed(own.get("allows"), case):
                with suppress(Exception), np.errstate(all="ignore"):  # Many variations make no sense.
                    found[key] = _probe(exercise, replace(trials[0], case=case), label, origin)
    order = list(dict.fromkeys(repr(each.trial.case.shapes()) for each in found.values()))
    return sorted(found.values(), key=lambda each: order.index(repr(each.trial.case.shapes())))


def _texts(case: Case) -> str:
    """What tells the arguments apart, other than their numbers."""
    texts = [arg.text if isinstance(arg, Arg) else str(tree.structure(arg)) for arg in case.args.values()]
    leaves = tree.leaves(case.for_reference())
    return repr([texts, dict(case.aliases), [getattr(x, "__name__", x) for x in leaves if not arrays_in(x)]])


def _is_allowed(allows: Callable[..., Any] | None, case: Case) -> bool:
    if allows is None:
        return True
    given = dict(zip(case.args, case.for_reference(), strict=True))
    wanted = inspect.signature(allows).parameters
    with suppress(ValueError, IndexError), np.errstate(all="ignore"):  # The shapes may not fit together.
        return bool(allows(**{name: arg for name, arg in given.items() if name in wanted}))
    return False


def _probe(exercise: Exercise, trial: Trial, label: str, origin: Case | None) -> Probe:
    expected = exercise.answer_key.expected(trial)
    if origin and trial.case.is_finite() and not all(np.isfinite(each).all() for each in arrays_in(expected)):
        raise ValueError("The input is outside the function's domain.")
    if origin and "times" in label:  # The tolerance follows the size of the result.
        before = exercise.answer_key.expected(replace(trial, case=origin))
        ratios = [_size(a) / _size(b) for a, b in zip(arrays_in(expected), arrays_in(before), strict=True)]
        trial.case.scale = max((each for each in ratios if 0 < each < np.inf), default=1.0)
    return Probe(trial, label, expected)


def arrays_in(value: Any) -> list[np.ndarray]:
    leaves = (leaf.toarray() if hasattr(leaf, "toarray") else leaf for leaf in tree.leaves(value))
    arrays = (np.asarray(leaf) for leaf in leaves if isinstance(leaf, np.ndarray | np.generic | float | int))
    return [each for each in arrays if each.dtype.kind in "biufc"]


def _size(array: np.ndarray) -> np.floating:
    return np.float64(np.abs(array[np.isfinite(array)].astype(complex)).max(initial=0))


def _changed(case: Case, names: list[str], kinds: str, change: Callable[[np.ndarray], Any]) -> Case:
    def leaf(value: Any) -> Any:
        if not any(each.dtype.kind in kinds and each.size for each in arrays_in(value)):
            return value
        result = np.asarray(change(np.asarray(value))).astype(np.asarray(value).dtype)
        return result if isinstance(value, np.ndarray | np.generic) else result.item()

    return hard.vary(case, {name: tree.map(leaf, case.args[name]) for name in names})


def _variations(base: Case, cases: list[Case], rng: np.random.Generator) -> Labelled:
    def some(array: np.ndarray, value: Any) -> np.ndarray:
        return np.where(rng.random(array.shape) < 0.4, value, array)

    def first_row(array: np.ndarray, value: Any) -> np.ndarray:
        return np.concatenate([np.full_like(array[:1], value), array[1:]]) if array.ndim else array

    names = [name for name, arg in base.args.items() if not isinstance(arg, Arg) and arrays_in(arg)]
    changes: dict[str, tuple[str, Callable[[np.ndarray], Any]]] = {
        "shuffled": ("biuf", lambda a: rng.permutation(a) if a.ndim else a),
        "with ties": ("iuf", lambda a: rng.choice([a.min(), a.max()], a.shape)),
        "constant": ("biuf", lambda a: np.full_like(a, a.max())),
        "with zeros": ("biuf", lambda a: some(a, 0)),
        "with a row of zeros": ("iuf", lambda a: first_row(a, 0)),
        "all zero": ("biuf", np.zeros_like),
        "negative": ("if", lambda a: -np.abs(a) - 1),
        "with mixed signs": ("if", lambda a: some(a, -a)),
        "redrawn": ("f", lambda a: a * rng.uniform(0.3, 1.7, a.shape)),
        "whole": ("f", np.round),
        "plus one": ("iu", lambda a: a + 1),
        "minus one": ("i", lambda a: a - 1),
        "past float32's integers": ("i", lambda a: a + 2**24 + 1 if a.ndim else a),
    }
    together: dict[str, tuple[str, Callable[[np.ndarray], Any]]] = {
        "times 2^-30": ("f", lambda a: a * 2.0**-30),
        "times 2^-20": ("f", lambda a: a * 2.0**-20),
        "times 32": ("f", lambda a: a * 32),
        "times 2^20": ("f", lambda a: a * 2.0**20),
        "times 2^34": ("f", lambda a: a * 2.0**34),
        "plus 1000": ("f", lambda a: a + 1000),
        "plus or minus 1000": ("f", lambda a: (a.T + np.resize([1000, -1000], a.shape[:1])).T),
        "rounded": ("f", np.round),
    }
    for chosen in [[name] for name in names] + [names] * (len(names) > 1):
        for label, (kinds, change) in (together | (changes if len(chosen) == 1 else {})).items():
            case = _changed(base, chosen, kinds, change)
            case.slack += 2e-3 * label.endswith(" 1000")
            yield f"{' and '.join(chosen)} {label}", case
    for name in names:
        seen = [array for case in cases for array in arrays_in(case.args.get(name))]
        is_always_finite = all(np.isfinite(each).all() for each in seen)
        for value in () if is_always_finite else (np.nan, np.inf, -np.inf):

            def replaced(array: np.ndarray, value: float = value) -> np.ndarray:
                return np.where(np.isfinite(array), array, value)

            yield f"{name} with {value} for each that is not finite", _changed(base, [name], "f", replaced)
            with suppress(ValueError):  # It may hold floats only in other cases.
                yield f"{name} with one entry {value}", next(hard.not_finite(base, name, [value]))
        yield from _numbers(base, name, seen)
        for other in names:
            if other < name and tree.map(np.shape, base.args[name]) == tree.map(np.shape, base.args[other]):
                yield from ((f"{name} is {other}", case) for case in hard.aliased(base, name, other))


def _numbers(base: Case, name: str, seen: list[np.ndarray]) -> Labelled:
    """A single number at and beside a power of two, or equal to an entry of another argument."""
    value = base.args[name]
    if isinstance(value, bool) or not isinstance(value, int | float | np.number):
        return
    if isinstance(value, int | np.integer):
        most = max(int(each.max()) for each in seen)
        numbers = [n for power in (2, 4, 16, 1024) for n in (power - 1, power, power + 1) if n <= most + 1]
    else:
        numbers = [each.flat[each.size // 2] for each in arrays_in(base.args) if each.ndim and each.size]
    for number in numbers:
        yield f"{name} = {number:.4g}", hard.vary(base, {name: type(value)(number)})


def _resized(base: Case, rng: np.random.Generator) -> Labelled:
    """All the axes of one length get another, and their entries are drawn from the old ones."""
    args = {name: arg for name, arg in base.args.items() if not isinstance(arg, Arg)}
    for old in sorted({length for each in arrays_in(args) for length in each.shape if length}):
        for new in _LENGTHS:
            if any(each.size * (new / old) ** each.shape.count(old) > 20_000 for each in arrays_in(args)):
                continue  # The references are slow.
            picks = rng.integers(old, size=new)

            def resize(leaf: Any, old: int = old, picks: np.ndarray = picks) -> Any:
                if not isinstance(leaf, np.ndarray) or old not in leaf.shape:
                    return leaf
                leaf = leaf[np.ix_(*(picks if length == old else range(length) for length in leaf.shape))]
                return leaf * rng.uniform(0.8, 1.2, leaf.shape) if leaf.dtype.kind == "f" else leaf

            yield f"length {old} made {new}", hard.vary(base, tree.map(resize, args))
