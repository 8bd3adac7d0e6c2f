"""Word what went wrong with an answer."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import jax
import numpy as np

from ..errors import summarise_error

if TYPE_CHECKING:
    from ..doctor.report import Finding

# A first sentence that ends in one of these says too little: the details are in the next few.
_DETAILS_FOLLOW = {":": 3, "key path": 2, "but they differ.": 4}


class Failure(Exception):
    """The first thing wrong with an answer: a headline, the evidence, and what to think about."""

    def __init__(
        self,
        headline: str,
        *evidence: str,
        advice: str = "",
        arrays: tuple[np.ndarray, np.ndarray, np.ndarray | None] | None = None,
    ) -> None:
        super().__init__(headline)
        self.headline, self.evidence, self.advice = headline, evidence, advice
        self.arrays = arrays  # Expected, actual, and the mask of wrong entries.

    def __str__(self) -> str:
        return "\n\n".join(part for part in (self.headline, *self.evidence, self.advice) if part)


@dataclass(frozen=True)
class Described:
    """Stands for a value that was left behind in another process, or in another year's Python."""

    kind: str
    is_callable: bool = False
    dense: np.ndarray | None = None
    """Its entries, if it was a sparse matrix."""


def require(condition: Any, message: str, *evidence: str, advice: str = "") -> None:
    """Inside a technique's test, fail the answer with these paragraphs unless the condition holds."""
    if not condition:
        raise Failure(message, *evidence, advice=advice)


@contextmanager
def blame_answer(subject: str, evidence: str = "", think: str = "") -> Iterator[None]:
    """Turn whatever the block raises into a Failure that says `subject` raised it."""
    try:
        yield
    except (Failure, KeyboardInterrupt):
        raise
    except BaseException as error:  # An answer may call exit().
        from ..doctor import explain_error  # The grader starts Python again for each student.
        from ..doctor.sites import Place

        found, summary = explain_error(error), summarise_error(error)
        line = Place(found.file, found.line).text
        for ending, sentences in _DETAILS_FOLLOW.items():
            if summary.endswith(ending):
                summary = summarise_error(error, sentences)
                break
        raise Failure(
            f"{subject} raised {summary}",
            f"The error came from this line:\n\n    {line}" if line else "",
            f"The input was:\n\n{evidence}" if evidence else "",
            advice=_advice(error, found) or think,
        ) from error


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


# For errors that `explain` does not know: a type, a pattern in the message, and the advice.
_ADVICE: list[tuple[type[BaseException], str, str]] = [
    (
        TypeError,
        "^(and|or) does not accept dtype",
        "`&` and `|` bind more tightly than a comparison. Put each comparison in brackets.",
    ),
    (NameError, "", "Is the name spelt right, and have you run the cell that defines or imports it?"),
    (RecursionError, "", "Does the function call itself with no case that stops it?"),
]


def _advice(error: BaseException, found: "Finding") -> str:
    if found.kind != "other":
        return f"{found.message} {found.fix}"
    matches = (
        text for kind, words, text in _ADVICE if isinstance(error, kind) and re.search(words, str(error))
    )
    return next(matches, "")
