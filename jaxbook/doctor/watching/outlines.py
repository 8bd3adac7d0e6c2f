"""A program as a flat list, to tell whether two are the same and where they part."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from jax.extend.core import Literal, jaxprs_in_params

from .. import versions
from ..values import fingerprint
from .events import Program


class Line(NamedTuple):
    """One equation, with the equations that it is inside, from the outside in."""

    meaning: Any
    constants: list[Any]
    equations: tuple[Any, ...]


def outline(program: Program) -> list[Line]:
    """Every equation of a program."""
    return [line for inner in _closed(program.params) for line in _lines(inner, ())]


def _closed(params: dict[str, Any]) -> list[Any]:
    values = [item for value in params.values() for item in (value if isinstance(value, tuple) else [value])]
    return [value for value in values if any(jaxprs_in_params({"": value}))]


def _lines(program: Any, around: tuple[Any, ...]) -> Iterator[Line]:
    jaxpr, constants = versions.opened(program)
    known = dict(zip(jaxpr.constvars, constants, strict=False))
    for eqn in jaxpr.eqns:
        values = [
            v.val if isinstance(v, Literal) else known[v]
            for v in eqn.invars
            if isinstance(v, Literal) or v in known
        ]
        settings = [value for value in eqn.params.values() if isinstance(value, int | float | str)]
        types = [str(each.aval) for each in eqn.outvars]
        yield Line((eqn.primitive.name, *types, *settings, *map(fingerprint, values)), values, (*around, eqn))
        for inner in _closed(eqn.params):
            yield from _lines(inner, (*around, eqn))
