"""What several of the chapter's exercises use."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import jax
import numpy as np

from jaxbook.checking import Arg, Case, Mistake, Values, describe, listing, require


class Pair(NamedTuple):
    """A named tuple, for the cases."""

    left: Any
    right: Any


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Box:
    """A registered class, for the cases."""

    contents: Any
    label: str = field(default="spare", metadata={"static": True})


class Unquoted(str):
    def __repr__(self) -> str:
        return str(self)


def show_tree(tree: Any) -> str:
    """A tree on one line, with its containers' own names. Arrays are marked, to tell them from lists."""

    def leaf(value: Any) -> Unquoted:
        if isinstance(value, jax.core.Tracer):
            return Unquoted("<traced>")
        if not isinstance(value, np.ndarray | jax.Array):
            return Unquoted(describe(value))
        array = np.asarray(value)
        entries = array.tolist()
        if array.dtype.kind not in "biu":
            entries = jax.tree.map(lambda entry: float(f"{entry:.6g}"), array.astype(float).tolist())
        return Unquoted(f"array({entries}, {array.dtype})" if array.itemsize == 2 else f"array({entries})")

    return repr(jax.tree.map(leaf, tree))


class TreeCase(Case):
    def shown(self) -> dict[str, str]:
        return {
            name: show_tree(arg.for_answer if isinstance(arg, Arg) else arg)
            for name, arg in self.args.items()
        }


def plain_form(tree: Any) -> Any:
    """The tree in dicts and lists alone, which the references walk and the comparison understands."""
    if isinstance(tree, Box):
        return {"contents": plain_form(tree.contents)}
    if isinstance(tree, dict):
        return {key: plain_form(child) for key, child in tree.items()}
    if isinstance(tree, list | tuple) or tree is None:
        return [plain_form(child) for child in tree or ()]
    return tree


def walk(tree: Any, keys: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """Each leaf, with the keys that lead to it."""
    tree = plain_form(tree)
    if isinstance(tree, dict | list):
        for key, child in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from walk(child, (*keys, key))
    else:
        yield keys, tree


def tree_values(
    cases: Callable[[np.random.Generator], Iterator[Case]],
    reference: Callable[..., Any],
    like: Callable[..., Any],
    names: str,
    mistakes: dict[str, Callable[..., Any]] | None = None,
    misshapen: dict[str, Callable[..., Any]] | None = None,
    **options: Any,
) -> Values:
    """`Values` for an answer that returns a tree, whose structure must be that of `like(*args)`.

    `mistakes` and `misshapen` map advice to a function that gives the wrong values, or the wrong structure.
    """

    def call(answer: Any, *args: Any) -> Any:
        # These come first, in case the answer changes its arguments.
        wanted: Any = jax.tree.structure(like(*args))
        inputs = dict(zip(names.split(), map(show_tree, args), strict=True))
        advice = {jax.tree.structure(fn(*args)): message for message, fn in (misshapen or {}).items()}
        advice[jax.tree.structure(None)] = "Is a `return` missing?"
        result = answer(*args)
        stars = jax.tree.unflatten(wanted, [Unquoted("*")] * wanted.num_leaves)
        require(
            jax.tree.structure(result) == wanted,
            "The result has the wrong structure. Below, each * stands for one leaf.",
            listing(inputs | {"expected": repr(stars), "returned": show_tree(result)}),
            advice=advice.get(jax.tree.structure(result), options["think"]),
        )
        return plain_form(result)

    def in_plain_form(fn: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *args: plain_form(fn(*args))

    known = [Mistake(in_plain_form(fn), message) for message, fn in (mistakes or {}).items()]
    return Values(cases, in_plain_form(reference), call=call, mistakes=known, **options)


def norm(arrays: list[np.ndarray]) -> float:
    return float(np.sqrt(sum(float(x) ** 2 for array in arrays for x in array.flat)))
