from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import jax
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Values


class Point(NamedTuple):
    """A named tuple, which Python takes for equal to a plain one."""

    x: Any
    y: Any


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Length:
    """A registered class with a static field."""

    values: Any
    unit: str = field(metadata={"static": True})


def _layout(tree: Any, leaf: Callable[[Any], Any] = lambda x: (x.shape, x.dtype)) -> Any:
    if isinstance(tree, Length):
        return "Length", tree.unit, _layout(tree.values, leaf)
    if isinstance(tree, dict):
        return "dict", [(key, _layout(tree[key], leaf)) for key in sorted(tree)]
    if isinstance(tree, list | tuple):
        return type(tree).__name__, [_layout(child, leaf) for child in tree]
    return None if tree is None else leaf(tree)


def _map_in_order(change: Callable[[Any], Any], tree: Any) -> Any:
    """As `jax.tree.map`, but a dict keeps the order of its keys."""
    if isinstance(tree, Point | Length):
        return jax.tree.map(change, tree)
    if isinstance(tree, dict):
        return {key: _map_in_order(change, child) for key, child in tree.items()}
    if isinstance(tree, list | tuple):
        return type(tree)(_map_in_order(change, child) for child in tree)
    return None if tree is None else change(tree)


def _number_by(key: Callable[[Any, Any], Any]) -> Callable[[Any], np.ndarray]:
    def number(calls: Any) -> np.ndarray:
        keys = [key(static, tree) for static, tree in calls]
        distinct = [each for i, each in enumerate(keys) if each not in keys[:i]]
        return np.array([distinct.index(each) for each in keys])

    return number


def _calls_case(*calls: tuple[Any, Any], think: str = "") -> Case:
    shown = [(static, _map_in_order(lambda x: f"<{x.dtype} {x.tolist()}>", tree)) for static, tree in calls]
    lines = ",\n ".join(map(str, shown)).replace("'<", "<").replace(">'", ">")
    given = [(static, _map_in_order(jax.device_put, tree)) for static, tree in calls]
    return Case(calls=Arg(given, list(calls), f"[{lines}]"), think=think)


def _number_cases(rng: np.random.Generator) -> Iterator[Case]:
    a, b, long = np.array([1, 2], np.float32), np.array([5, 6], np.float32), np.zeros(3, np.float32)
    yield _calls_case(("mul", a), ("mul", b), ("div", a), ("mul", long), ("div", b))
    whole = a.astype(np.int32)
    yield _calls_case(
        *[(7, tree) for tree in [a, whole, b, (3 * a).astype(np.float16), (a, b), (a, whole)]],
        think="Here the leaves have one shape and several dtypes. A program is compiled for one dtype in "
        "each leaf.",
    )
    yield _calls_case(
        *[(0, tree) for tree in [(a, b), [a, b], {"x": a, "y": b}, {"x": a, "z": b}, (b, a), (a, long)]],
        think="Here like leaves come in several containers. The containers and their keys are part of the "
        "cache's key too.",
    )
    yield _calls_case(
        *[(0, tree) for tree in [(a, long), (long, a), (b, long)]],
        think="Here two shapes come in both orders. It matters which leaf has which shape.",
    )
    yield _calls_case(
        *[(0, np.zeros(shape, np.float32)) for shape in [(2, 1), (1, 2), (2,), (1,), ()]],
        think="Some of these arrays have the same size or length, but no two have the same shape.",
    )
    yield _calls_case(
        *[(0, tree) for tree in [{"x": a, "y": long}, {"y": long, "x": b}, [a], [a, None], [[a]], None]],
        think="JAX sorts the keys of a dict. None is not a leaf, but it is part of the structure, and so is "
        "each level of nesting.",
    )
    column, row = np.zeros((2, 1), np.float32), np.zeros((1, 2), np.float32)
    yield _calls_case(
        *[(0, tree) for tree in [(column, a), (a, row), (column, b)]],
        think="Here the lengths 2, 1 and 2 are shared out among the leaves in two ways.",
    )
    yield _calls_case(
        *[(0, tree) for tree in [(a, b), Point(a, b), Length(a, "m"), Length(a, "km"), Length(b, "m")]],
        think="A named tuple is another container than a tuple. `Length` is a registered class whose `unit` "
        "is static, and so is part of the structure.",
    )
    yield _calls_case(
        *[(0, tree) for tree in [{1: a}, {"1": a}, (), [], {}, None, []]],
        think="Only the two empty lists have the same structure.",
    )
    yield _calls_case(think="With no calls, the result is an empty list.")
    yield _calls_case(
        *[(static, a) for static in (-1, -2, 3, "3")], think="No two of these static values are equal."
    )
    trees = [a, b, long, a.astype(np.int32), (a, long)]
    yield _calls_case(
        *[(("mul", "div")[i], trees[j]) for i, j in rng.integers((2, len(trees)), size=(10, 2))]
    )


def _numbers_as_array(answer: Any, calls: Any) -> Any:
    numbers = answer(calls)
    return np.array(numbers) if isinstance(numbers, list | tuple) else numbers


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        Be the cache. `calls` is a list of pairs `(static, tree)`, the arguments of successive calls of
        one jitted function. `static` is a string or an integer, and `tree` is a pytree of JAX arrays,
        none of them weakly typed. Number the programs 0, 1, 2… as they are compiled, and return a list
        that says which one each call runs. These calls give `[0, 0, 1, 2, 1]`:

        ```python
        a, b = jnp.array([1.0, 2.0]), jnp.array([5.0, 6.0])
        calls = [("mul", a), ("mul", b), ("div", a), ("mul", jnp.zeros(3)), ("div", b)]
        ```
    """,
    hints=[
        "The function never changes. Which three things can make one call's key differ from another's?",
        "Build a tuple of the static value, the structure from `jax.tree.flatten`, and a tuple of each "
        "leaf's shape and dtype.",
        "Keep a dict from key to number. A key that is not yet in it gets the number `len(numbers)`.",
    ],
    values=[
        Values(
            _number_cases,
            _number_by(lambda static, tree: (static, _layout(tree))),
            call=_numbers_as_array,
            jit=False,
            think="A call that matches an earlier one gets that one's number, however long ago it was.",
            mistakes=[
                Mistake(
                    _number_by(lambda static, tree: (static, _layout(tree, lambda x: (x.dtype, x.tolist())))),
                    "These calls share a program only if their arrays are equal. Is it because your key "
                    "holds the arrays' values? `jit` looks only at their shapes and dtypes.",
                ),
                Mistake(
                    lambda calls: np.arange(len(calls)),
                    "Every call has a program of its own here. Does your key hold something that is new in "
                    "each call, such as the `id` of an array?",
                ),
                Mistake(
                    _number_by(lambda static, tree: _layout(tree)),
                    "These are the numbers for a key that leaves out the static value. Is it in yours? It "
                    "is baked into the program.",
                ),
                Mistake(
                    _number_by(lambda static, tree: (hash(static), _layout(tree))),
                    "Here −1 and −2 share a program, and `hash(-1) == hash(-2)`. Do you store a hash? Keep "
                    "the key itself, and not its hash.",
                ),
            ],
        )
    ],
)
