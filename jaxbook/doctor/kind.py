"""How a kind of mistake declares itself."""

from collections.abc import Callable
from typing import NamedTuple

from .errors.crash import Crash
from .report import Finding
from .watching.events import Detector


class Kind(NamedTuple):
    """One kind of mistake: what it is, where the book teaches it, and how it is found."""

    name: str
    chapter: str
    covers: str
    misses: str = ""
    """What `diagnose` does not see of it."""
    rank: int = 500
    """A lower rank explains an error first, and is reported first. So a narrow cause goes before a general
    one, a cause before its effects, and a wrong result before a slow one."""
    explainers: tuple[Callable[[Crash], Finding | None], ...] = ()
    """Each recognises an error of this kind, or returns None."""
    detectors: tuple[type[Detector], ...] = ()
    """Each watches a run for a mistake that raises no error."""
