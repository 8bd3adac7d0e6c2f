"""What several of the chapter's exercises use."""

from typing import Any, NamedTuple


class Layer(NamedTuple):
    """A named tuple, for pytrees that hold more than dicts and lists."""

    w: Any
    b: Any
