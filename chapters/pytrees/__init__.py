"""The container protocol of Elixir's Nx, for pytrees: two operations on one level, and recursion on top.

As in Nx, the container comes first and the function last, and the function takes the accumulator last.
Children are visited in JAX's order, which sorts a dict's keys. Static fields are kept and not visited.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import jax

__all__ = ["is_container", "map_leaves", "map_reduce", "reduce", "reduce_leaves", "traverse", "zip_leaves"]

Acc = TypeVar("Acc")


def is_container(value: Any) -> bool:
    """Whether JAX can open `value`. If it cannot, `value` is a leaf.

    >>> [is_container(value) for value in ({"a": 1}, (), None, "text", jax.numpy.ones(3))]
    [True, True, True, False, False]
    """
    return jax.tree_util.is_tree_node(type(value))


def traverse(container: Any, acc: Acc, fn: Callable[[Any, Acc], tuple[Any, Acc]]) -> tuple[Any, Acc]:
    """A container of the same type with each child replaced, and the final accumulator.

    `fn(child, acc)` returns `(new_child, acc)`. Only one level is opened, so a child may be a container.

    >>> traverse({"a": [1, 2], "b": [3]}, 0, lambda child, seen: (seen, seen + len(child)))
    ({'a': 0, 'b': 2}, 3)
    """
    _require_function(fn)
    children, structure = _open(container)
    replaced = []
    for child in children:
        result = fn(child, acc)
        # An array or a list of two would unpack without complaint.
        if not isinstance(result, tuple) or len(result) != 2:
            got = f"a tuple of {len(result)}" if isinstance(result, tuple) else _name(result)
            raise TypeError(f"The function must return a pair, (replacement, acc), but it returned {got}.")
        replacement, acc = result
        replaced.append(replacement)
    return jax.tree.unflatten(structure, replaced), acc


def reduce(container: Any, acc: Acc, fn: Callable[[Any, Acc], Acc]) -> Acc:
    """The accumulator after `acc = fn(child, acc)` for each child. Only one level is opened.

    >>> reduce((1, (2, 3), None), [], lambda child, seen: [*seen, child])
    [1, (2, 3), None]
    """
    _require_function(fn)
    for child in _open(container)[0]:
        acc = fn(child, acc)
    return acc


def map_reduce(tree: Any, acc: Acc, fn: Callable[[Any, Acc], tuple[Any, Acc]]) -> tuple[Any, Acc]:
    """As `traverse`, for the leaves at every depth: `fn(leaf, acc)` returns `(new_leaf, acc)`.

    >>> map_reduce({"a": (1, 2), "b": 3}, 0, lambda leaf, total: (total + leaf, total + leaf))
    ({'a': (1, 3), 'b': 6}, 6)
    """
    _require_function(fn)

    def visit(node: Any, acc: Acc) -> tuple[Any, Acc]:
        return traverse(node, acc, visit) if is_container(node) else fn(node, acc)

    # Inside a tuple, a lone leaf is a child too, so `traverse` checks what `fn` returns for it.
    (mapped,), acc = traverse((tree,), acc, visit)
    return mapped, acc


def map_leaves(tree: Any, fn: Callable[[Any], Any]) -> Any:
    """The tree with `fn(leaf)` in place of each leaf, as `jax.tree.map(fn, tree)` gives.

    >>> map_leaves({"foo": (1, {"bar": 2, "baz": (3, 4, (5,))})}, lambda x: x * x)
    {'foo': (1, {'bar': 4, 'baz': (9, 16, (25,))})}
    """
    _require_function(fn)
    return map_reduce(tree, None, lambda leaf, _: (fn(leaf), None))[0]


def reduce_leaves(tree: Any, acc: Acc, fn: Callable[[Any, Acc], Acc]) -> Acc:
    """The accumulator after `acc = fn(leaf, acc)` for each leaf, at every depth.

    `jax.tree.reduce` does the same, with a function that takes the accumulator first.

    >>> reduce_leaves({"b": ("c", None), "a": ["a", "b"]}, "", lambda leaf, text: text + leaf)
    'abc'
    """
    _require_function(fn)
    if not is_container(tree):
        return fn(tree, acc)
    return reduce(tree, acc, lambda child, acc: reduce_leaves(child, acc, fn))


def zip_leaves(first: Any, *others: Any) -> Any:
    """One tree that has, in each leaf's place, the tuple of all the trees' leaves there.

    The structures must be equal: unlike `jax.tree.map`, this never pairs a leaf with a container.

    >>> zip_leaves({"a": 1, "b": [2]}, {"a": "x", "b": ["y"]})
    {'a': (1, 'x'), 'b': [(2, 'y')]}
    """
    return _zip((first, *others), "")


def _zip(nodes: tuple[Any, ...], path: str) -> Any:
    tops = [_top_level(node) for node in nodes]
    for number, (_, structure) in enumerate(tops):
        if structure != tops[0][1]:
            raise ValueError(
                f"The trees must have one structure, but at {path or 'the root'} tree 0 has {tops[0][1]} "
                f"and tree {number} has {structure}. Each * stands for a leaf or a child."
            )
    if not is_container(nodes[0]):
        return nodes

    def zip_children(_: Any, position: int) -> tuple[Any, int]:
        keys, children = zip(*(entries[position] for entries, _ in tops), strict=True)
        return _zip(children, path + jax.tree_util.keystr(keys[0])), position + 1

    return traverse(nodes[0], 0, zip_children)[0]


def _top_level(node: Any) -> tuple[list[tuple[Any, Any]], Any]:
    """Each child with its key, and the structure of this one level."""
    return jax.tree.flatten_with_path(node, is_leaf=lambda other: other is not node)


def _open(container: Any) -> tuple[list[Any], Any]:
    if not is_container(container):
        raise TypeError(
            f"Expected a container, such as a dict, tuple, list or registered class, got {_name(container)}, "
            "which is a leaf. `map_reduce` and `reduce_leaves` accept a lone leaf."
        )
    entries, structure = _top_level(container)
    return [child for _, child in entries], structure


def _require_function(fn: Any) -> None:
    if not callable(fn):
        raise TypeError(
            f"The last argument must be a function, got {_name(fn)}. Unlike `jax.tree.map` and "
            "`jax.tree.reduce`, these operations take the tree first and the function last."
        )


def _name(value: Any) -> str:
    return "an array" if isinstance(value, jax.Array) else f"a value of type {type(value).__name__}"
