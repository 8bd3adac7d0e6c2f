from collections.abc import Callable
from typing import Any, cast

import jax
import numpy as np

from jaxbook.checking import Exercise, Raised, Technique, blame_answer, listing, require
from jaxbook.programs import count_traces

from ..shared import show_tree


def _show_book(book: Any) -> str:
    if not isinstance(book, dict):
        return show_tree(book)
    return f"{type(book).__name__}({{{', '.join(f'{k!r}: {show_tree(v)}' for k, v in book.items())}}})"


def _require_book(answer: Any, what: str, entries: dict[Any, Any], double: Callable[[Any], Any]) -> None:
    book = answer(entries)
    expected = answer({key: _double(value) for key, value in entries.items()})
    given = {"book": _show_book(book)}
    with blame_answer(what, listing(given), _TWO_FUNCTIONS):
        result = double(book)
    advice = (
        "Unflatten takes `(static, children)`, and returns a `Logbook` of each key with its child. "
        "The static part must hold all the keys, just as they are, in a form whose `==` notices their order, "
        "such as a tuple. Does yours come from the keys that the logbook has now?"
    )
    has_its_keys = type(result) is answer and list(result) == list(entries)
    if has_its_keys:
        advice = (
            "The keys are right, but the values are not. Do flatten and unflatten pass on one child for each "
            "key, just as it is? They should open one level only, and JAX will open the children."
        )
    require(
        has_its_keys and _are_equal(list(result.values()), list(expected.values())),
        f"{what} did not give the same logbook with its values doubled.",
        listing(given | {"expected": _show_book(expected), "returned": _show_book(result)}),
        advice=advice,
    )


def _are_equal(tree: Any, other: Any) -> bool:
    (leaves, structure), (others, other_structure) = jax.tree.flatten(tree), jax.tree.flatten(other)
    return bool(cast(Any, structure) == other_structure) and all(map(np.array_equal, leaves, others))


def _double(tree: Any) -> Any:
    return jax.tree.map(lambda x: 2 * x, tree)


_TWO_FUNCTIONS = (
    "Flatten takes a logbook and returns `(children, static)`. Unflatten takes `(static, children)`."
)


def _opens_in_order(answer: Any, rng: np.random.Generator) -> None:
    values = rng.choice(np.arange(1.0, 100), 4, replace=False).tolist()
    book = answer({"noon": values[0], "dawn": values[1:3], "dusk": values[3]})
    require(
        jax.tree_util.is_tree_node(answer),
        f"JAX takes the whole of `{_show_book(book)}` for one leaf.",
        advice="The registry goes by exact type. Call `jax.tree_util.register_pytree_node` after the class.",
    )
    with blame_answer("Flattening", listing({"book": _show_book(book)}), _TWO_FUNCTIONS):
        leaves = jax.tree.leaves(book)
    require(
        leaves == values,
        "`jax.tree.leaves(book)` gave the wrong leaves.",
        listing({"book": _show_book(book), "expected": repr(values), "returned": repr(leaves)}),
        advice="The children are the values, in the order that they were added. Flatten returns them first, "
        "and the static part second.",
    )


def _is_rebuilt(answer: Any, rng: np.random.Generator) -> None:
    books: list[dict[Any, Any]] = [{"noon": 1.0, "dawn": 2.0}, {18: [1.0, 2.0], "dawn": 3.0}, {}]
    books.append({("May", 1): None, None: 0.0, "tide": "ebb", "gulls": [], "dusk": 0.0})
    hours = rng.choice(24, 12, replace=False)
    books.append({f"{hour}:00": float(rng.integers(1, 100)) for hour in hours})
    for entries in books:
        _require_book(answer, "`jax.tree.map(lambda x: 2 * x, book)`", entries, _double)
    _require_book(
        answer,
        "Doubling the list `[book, Logbook(dusk=3.0)]`",
        books[0],
        lambda book: _double([book, answer(dusk=3.0)])[0],
    )

    def double_a_growing_book(book: Any) -> Any:
        growing = answer(noon=book["noon"])
        _double(growing)
        growing["dawn"] = book["dawn"]
        return _double(growing)

    _require_book(
        answer,
        "Doubling a logbook that was mapped over once before 'dawn' was added",
        books[0],
        double_a_growing_book,
    )


def _compiles_by_keys(answer: Any, _: np.random.Generator) -> None:
    counted = count_traces(_double)
    fast = jax.jit(counted)
    _require_book(answer, "Doubling under `jit`", {"noon": 1.0, "dawn": 2.0}, fast)
    _require_book(answer, "A second call of a jitted function", {"noon": 3.0, "dawn": 4.0}, fast)
    require(
        counted.traces == 1,
        f"Two logbooks with the keys 'noon' and 'dawn' caused {counted.traces} traces, expected 1.",
        advice="Their static parts must be equal. Does yours hold anything but a tuple of the keys?",
    )
    what = "After a call with 'noon' before 'dawn', the same jitted function"
    _require_book(answer, what, {"dawn": 5.0, "noon": 6.0}, fast)
    _require_book(answer, "Doubling under `jit`", {18: 7.0}, fast)
    _require_book(answer, "After a call with the integer key 18, the same jitted function", {"18": 8.0}, fast)
    latest = jax.jit(lambda book: book.latest())(answer(noon=1.0, dawn=2.0))
    require(latest == 2, f"Under `jit`, `Logbook(noon=1.0, dawn=2.0).latest()` gave {latest}, expected 2.0.")


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        A `Logbook` is a dict in which the order of the entries matters. Its keys can be anything that a dict
        allows, and its values are pytrees. Being a subclass, it is a leaf, and `jit` refuses it. Keep the
        class, and register it as a container.
    """,
    hints=[
        "Which part of a logbook should be traced? What else would you need, to rebuild it from that part?",
        "The children are the values. The static part is the keys, as a tuple, so that their order counts.",
        "Flatten to `(list(book.values()), tuple(book))`, and unflatten with `Logbook(zip(keys, values))`.",
    ],
    techniques=[
        Technique("Its leaves come in the order that the entries were added.", _opens_in_order),
        Technique("`jax.tree.map` returns a `Logbook` with the same keys in the same order.", _is_rebuilt),
        Technique(
            "One jitted function is right for logbooks in any order, and new values cause no new trace.",
            _compiles_by_keys,
        ),
    ],
    advice={
        Raised.matching(
            "equality of metadata"
        ): "JAX compares static parts with `==`. Keep the keys there, and no values."
    },
)
