"""What several of the chapter's exercises use."""

from typing import Any, NamedTuple

import jax


class Layer(NamedTuple):
    """A named tuple, for pytrees that hold more than dicts and lists."""

    w: Any
    b: Any


def none_as_empty(tree: Any) -> Any:
    """The pytree with `()` for each None inside it, since only numbers and containers can be compared."""
    if tree is None:
        return None
    return jax.tree.map(lambda leaf: () if leaf is None else leaf, tree, is_leaf=lambda leaf: leaf is None)
