"""Assignments and grading. Instructors use `jaxbook assign` and `jaxbook grade`; see the manual.

The folders follow the work: setting, collecting, running and reporting. None imports from a later one.
"""

import importlib
from typing import TYPE_CHECKING, Any

from .refusal import Refusal

if TYPE_CHECKING:
    from .assigning import assign
    from .grading import grade
    from .setting.assignment import read_assignment
    from .setting.handout import open_assignment

__all__ = ["Refusal", "assign", "grade", "open_assignment", "read_assignment"]

_HOMES = {
    "assign": ".assigning",
    "grade": ".grading",
    "open_assignment": ".setting.handout",
    "read_assignment": ".setting.assignment",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:  # On first use, since each sandbox imports this package as it starts.
        return getattr(importlib.import_module(_HOMES[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
