"""Word what went wrong with an answer."""

import re
import sysconfig
import textwrap
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import jax
import numpy as np

from ..errors import summarise_error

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
        line, summary = _learners_line(error), summarise_error(error)
        for ending, sentences in _DETAILS_FOLLOW.items():
            if summary.endswith(ending):
                summary = summarise_error(error, sentences)
                break
        raise Failure(
            f"{subject} raised {summary}",
            f"The error came from this line:\n\n    {line}" if line else "",
            f"The input was:\n\n{evidence}" if evidence else "",
            advice=_advice(error) or think,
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
    if isinstance(value, np.ndarray | jax.Array):
        return f"an array of shape {value.shape}"
    if isinstance(value, list | tuple):
        return f"a {type(value).__name__} of {len(value)} item{'s' * (len(value) != 1)}"
    if callable(value):
        return "a class" if isinstance(value, type) else "a function"
    name = type(value).__name__
    return f"{'an' if name[0].lower() in 'aeiou' else 'a'} {name}"


def _learners_line(error: BaseException) -> str:
    package = Path(__file__).resolve().parents[1]
    folders = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    folders += [str(Path(jax.__file__).parent), str(package), str(package.parent / "chapters")]
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.line for frame in frames if frame.line and not frame.filename.startswith(tuple(folders))]
    return lines[-1] if lines else ""


_TRACED = "While JAX traces a function, each array is a stand-in with a shape and a dtype, but no values."

# A type, a pattern in the message, and the advice. The first match wins.
_ADVICE: list[tuple[type[BaseException], str, str]] = [
    (
        jax.errors.TracerBoolConversionError,
        "",
        f"{_TRACED} So `if`, `while`, `and`, `or`, `min` and `max` cannot look at it. Choose between "
        "values with `jnp.where`, and combine conditions with `&` and `|`.",
    ),
    (
        jax.errors.TracerArrayConversionError,
        "",
        f"{_TRACED} So NumPy cannot use it. Is there an `np.` that should be `jnp.`, or a NumPy array "
        "indexed by a JAX one?",
    ),
    (
        jax.errors.TracerIntegerConversionError,
        "",
        f"{_TRACED} So it cannot be given to `range`, or index a Python list. Can you use the whole "
        "array at once, or take the number from a shape?",
    ),
    (
        jax.errors.ConcretizationTypeError,
        r"\bnse\b",
        "`nse` is the length of a sparse matrix's arrays, so under `jit` it cannot be counted from the "
        "values. Pass `nse=`, as a number that follows from the shapes.",
    ),
    (
        jax.errors.ConcretizationTypeError,
        "",
        f"{_TRACED} So it cannot become a Python number, or decide the shape of a result. Look for "
        "`int`, `float` or `.item()`, or a size that comes from a traced argument or from the values.",
    ),
    (
        jax.errors.NonConcreteBooleanIndexError,
        "",
        "The length of `x[mask]` depends on the mask's values, and JAX needs every shape while it "
        "traces. Keep the shape, and neutralise the unwanted entries with `jnp.where`.",
    ),
    (
        IndexError,
        "static",
        "A slice's bounds decide its length, so they cannot be traced values. Index with an array of "
        "positions, such as `x[start + jnp.arange(length)]`, or use `jax.lax.dynamic_slice`.",
    ),
    (
        TypeError,
        "^(and|or) does not accept dtype",
        "`&` and `|` bind more tightly than a comparison. Put each comparison in brackets.",
    ),
    (TypeError, "immutable", "`x.at[i].set(v)` returns an updated copy, which you must keep."),
    (
        ValueError,
        "vmap got inconsistent sizes",
        "The mapped axis must have one length in every argument. Where is each one's batch axis? "
        "`in_axes` takes an entry for each, and is None for one that is shared.",
    ),
    (
        ValueError,
        "Non-hashable static",
        "An array or a traced value cannot be static. Must this argument be?",
    ),
    (NameError, "", "Is the name spelt right, and have you run the cell that defines or imports it?"),
    (RecursionError, "", "Does the function call itself with no case that stops it?"),
]


def _advice(error: BaseException) -> str:
    matches = (
        text for kind, words, text in _ADVICE if isinstance(error, kind) and re.search(words, str(error))
    )
    return next(matches, "")
