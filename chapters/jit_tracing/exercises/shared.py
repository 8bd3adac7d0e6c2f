"""What several of the chapter's exercises use."""

from collections.abc import Callable
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Arg, require


def spy(fn: Callable[..., Any]) -> tuple[Callable[..., Any], list[tuple[Any, ...]]]:
    """A fresh copy of a function of two arguments, and a list of what each run of its body was given."""
    runs: list[tuple[Any, ...]] = []

    def given(first: Any, second: Any) -> Any:
        runs.append((first, second))
        return fn(first, second)

    return given, runs


def require_one_trace(name: str, runs: list[tuple[Any, ...]], calls: str, same_types: str) -> None:
    require(
        runs and all(any(isinstance(arg, jax.core.Tracer) for arg in run) for run in runs),
        f"The values are right, but `{name}` was called with no tracer, so it was not compiled.",
        advice=f"Call `{name}` only through `jax.jit`.",
    )
    types = list(dict.fromkeys(", ".join(map(type_of, run)) for run in runs))
    require(
        len(runs) == 1,
        f"The values are right, but `{name}` was traced {len(runs)} times, expected once.",
        f"{calls} Its arguments were:",
        "\n".join(f"    ({text})" for text in types),
        advice=why_traced_again(runs, same_types),
    )


def why_traced_again(runs: list[tuple[Any, ...]], same_types: str) -> str:
    if not all(isinstance(arg, jax.core.Tracer) for run in runs for arg in run):
        return "A value that is baked in needs a program to itself. Pass it to `jit` as a traced argument."
    if len({tuple(map(type_of, run)) for run in runs}) > 1:
        return "Each shape and dtype needs its own trace, and a weak type differs from a strong one."
    return same_types


def type_of(arg: Any) -> str:
    if not isinstance(arg, jax.core.Tracer):
        return f"{arg} baked in"
    return f"{'weak ' * jax.typeof(arg).weak_type}{arg.dtype}{list(arg.shape)}"


def names(compiled: list[str]) -> str:
    return ", ".join(f"`{name}` × {compiled.count(name)}" for name in dict.fromkeys(compiled))


def as_float32(values: Any) -> Arg:
    """An argument that reaches the answer as a NumPy array, as an upload would."""
    array = np.asarray(values, np.float32)
    return Arg(array, array.astype(np.float64))
