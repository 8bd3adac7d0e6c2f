"""Show values as a reader would like to see them in feedback."""

import inspect
import textwrap
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np


@dataclass(frozen=True)
class Described:
    """Stands for a value that was left behind in another process, or in another year's Python."""

    kind: str
    is_callable: bool = False
    dense: np.ndarray | None = None
    """Its entries, if it was a sparse matrix."""


def listing(values: dict[str, str]) -> str:
    """Indented `name = value` lines, with values of several lines kept aligned."""
    width = max(map(len, values), default=0)
    return "\n".join(_after(f"    {name:{width}} = ", text) for name, text in values.items())


def describe(value: Any) -> str:
    """A value as a reader would like to see it: small arrays in full, large ones by their corners."""
    if isinstance(value, np.ndarray | np.generic | jax.Array):
        array = np.asarray(value)
        if array.size == 0:
            return f"an empty array of shape {array.shape}"
        digits: Any = {"float_kind": format_number}
        text = np.array2string(array, 80, separator=", ", threshold=48, edgeitems=2, formatter=digits)
        return f"{text}, shape {array.shape}" if array.size > 48 else text
    if isinstance(value, dict):
        entries = [_after(f"{key!r}: ", describe(item)) for key, item in value.items()]
        return _bracket("{", entries, "}")
    if isinstance(value, list | tuple):
        opening, closing = ("[", "]") if isinstance(value, list) else ("(", "," * (len(value) == 1) + ")")
        return _bracket(opening, list(map(describe, value)), closing)
    if inspect.isfunction(value):
        return f"a function of ({', '.join(inspect.signature(value).parameters)})"
    return f"{value:.6g}" if isinstance(value, float) and not value.is_integer() else repr(value)


def _bracket(opening: str, items: list[str], closing: str) -> str:
    separator = ",\n" if any("\n" in item for item in items) else ", "
    return _after(opening, separator.join(items)) + closing


def _after(prefix: str, text: str) -> str:
    """The text with a prefix, and its later lines moved along to stay aligned."""
    return prefix + textwrap.indent(text, " " * len(prefix)).lstrip()


def format_number(number: Any, digits: int = 6) -> str:
    """A number to so many digits, or in full if it is whole, so that two large ones can be told apart."""
    if isinstance(number, bool | np.bool_):
        return str(number)
    if not isinstance(number, complex) and abs(float(number)) < 1e12 and number == int(number):
        return str(int(number))
    return f"{number:.{digits}g}"


def kind_of(value: Any) -> str:
    """What sort of thing a value is, with its article."""
    if value is None:
        return "None"
    if isinstance(value, Described):
        return value.kind
    if isinstance(value, np.ndarray | jax.Array):
        return f"an array of shape {value.shape}"
    if isinstance(value, list | tuple):
        return f"a {type(value).__name__} of {len(value)} item{'s' * (len(value) != 1)}"
    if callable(value):
        return "a class" if isinstance(value, type) else "a function"
    name = type(value).__name__
    return f"{'an' if name[0].lower() in 'aeiou' else 'a'} {name}"
