"""What a traced line changes in the world outside its tracing."""

from collections.abc import Iterator
from types import FrameType
from typing import Any, NamedTuple

from ..values import contents, fingerprint
from ..variables import MISSING, Variable, root_value
from .events import Detector, Visit


class Change(NamedTuple):
    """One entry that a line has set, added or grown."""

    variable: Variable
    name: str
    old: Any
    new: Any


class ChangeDetector(Detector):
    """A detector that is told each change, on the innermost line that made it."""

    def started(self, *_: Any) -> None:
        self._before: dict[FrameType, tuple[int, list[tuple[Variable, dict[str, Any]]]]] = {}
        self._changes = 0

    def changed(self, visit: Visit, change: Change) -> None:
        """Take note of a change."""
        raise NotImplementedError

    def before_line(self, visit: Visit) -> None:
        if visit.tracing:
            outside = filter(visit.tracing.is_outside, visit.variables)
            self._before[visit.frame] = self._changes, [(each, _state(each, each.value)) for each in outside]

    def after_line(self, visit: Visit) -> None:
        count, states = self._before.pop(visit.frame, (None, []))
        # A function that this line called may have made the change, and been blamed for it already.
        for change in list(_differences(visit.frame, states)) if count == self._changes else ():
            self._changes += 1
            self.changed(visit, change)


def _state(variable: Variable, value: Any) -> dict[str, Any]:
    state = {}
    for name, item in contents(value, variable.name).items():
        length = len(item) if isinstance(item, list) else None
        state[name] = item, length, fingerprint(item) if hasattr(item, "flags") else None
    return state


def _differences(frame: FrameType, states: list[tuple[Variable, dict[str, Any]]]) -> Iterator[Change]:
    for variable, before in states:
        root = variable.chain[0] if variable.scope == "local" else root_value(variable.path.root, frame)[1]
        for name, (new, *details) in _state(variable, variable.from_root(root)).items():
            old, *earlier = before.get(name, (MISSING,))
            if new is not old or details != earlier:
                yield Change(variable, name, old, new)
