"""An exception, with the user's code and variables as they were when it was raised."""

import ast
import re
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from types import FrameType, TracebackType
from typing import Any

from .. import syntax, variables
from ..sites import Place, Site, UserCode
from ..values import is_plain_object, is_tracer
from ..variables import MISSING
from ..versions import WORDING
from ..watching.events import call_user_function

_KNOWN_WHILE_TRACING = ("shape", "size", "ndim", "dtype", "len")


@dataclass
class Crash:
    """What an explainer may look at. Without source, `node` is None and the rest still works."""

    error: BaseException
    user_code: UserCode
    fn: Any
    """`fn(*args, **kwargs)` is the call that raised. It sharpens the answer, and may be None."""
    args: Sequence[Any]
    kwargs: dict[str, Any]
    traced: Sequence[tuple[Any, Any]]
    """The last few tracings that finished, each with its result, if they are known."""
    fallback: Place

    @cached_property
    def text(self) -> str:
        """The error's message."""
        try:
            return str(self.error)
        except Exception:  # The user's own `__str__` may be at fault.
            return ""

    @cached_property
    def chain(self) -> list[BaseException]:
        """The error, what caused it, and so on."""
        found = [self.error]
        while (cause := found[-1].__cause__ or found[-1].__context__) and not any(cause is e for e in found):
            found.append(cause)
        return found

    def says(self, wording: str) -> re.Match[str] | None:
        """Search the message for an entry of `WORDING`."""
        return WORDING[wording].search(self.text)

    def names(self, wording: str) -> str:
        """What an entry of `WORDING` captures, in whichever of its spellings matches, or nothing."""
        match = self.says(wording)
        return match[match.lastindex or 0] if match else ""

    def lines_named(self, wording: str) -> list[Place]:
        """The user's lines that the message gives in this wording."""
        places = (Place(file, int(line)) for file, line in WORDING[wording].findall(self.text))
        return [place for place in places if self.user_code.owns(place.file)]

    def wraps(self, kind: Any) -> bool:
        """Whether the error is of this type, or is a library's wrapping of one from the same line."""
        causes = [
            each for each in self.chain[1:] if lines_of(each, self.user_code)[-1:] in ([], [self.place])
        ]
        return any(isinstance(each, kind) for each in [self.error, *causes])

    @cached_property
    def stack(self) -> list[TracebackType]:
        """The traceback of the program under study, from the outside in."""
        entries = _entries(self.error)
        starts = [
            at + 1 for at, each in enumerate(entries) if each.tb_frame.f_code is call_user_function.__code__
        ]
        return entries[max(starts, default=0) :]

    @cached_property
    def frames(self) -> list[TracebackType]:
        """The user's part of the stack."""
        return [each for each in self.stack if self.user_code.wrote(each.tb_frame.f_code)]

    @property
    def frame(self) -> FrameType | None:
        """The user's innermost frame."""
        return self.frames[-1].tb_frame if self.frames else None

    @property
    def place(self) -> Place:
        """The user's innermost line."""
        if not self.frame:
            return self.fallback
        return Place(
            self.frame.f_code.co_filename, self.frames[-1].tb_lineno or self.frame.f_code.co_firstlineno
        )

    @cached_property
    def node(self) -> Any:
        """The expression or statement that raised."""
        return syntax.node_at(Site.raised_at(self.frames[-1])) if self.frame else None

    @property
    def call(self) -> ast.Call | None:
        """The node, if it is a call."""
        return self.node if isinstance(self.node, ast.Call) else None

    @property
    def target(self) -> Any:
        """The node, or the `x[i]` in it if it is `x[i] += v`."""
        return self.node.target if isinstance(self.node, ast.AugAssign) else self.node

    def at(self, node: Any) -> Place:
        """The line of a node in the same file, or else the innermost line."""
        return Place(self.place.file, getattr(node, "lineno", self.place.line))

    def value(self, node: Any) -> Any:
        """The value of a name or a path in the innermost frame, or MISSING."""
        return variables.value_of(node, self.frame) if self.frame else MISSING

    @cached_property
    def on_line(self) -> list[variables.Variable]:
        """The variables that the innermost line names. These need no source."""
        return variables.on_line(self.frame, self.place.line) if self.frame else []

    @cached_property
    def callee(self) -> Any:
        """The function whose call raised, or MISSING."""
        return self.value(self.call.func) if self.call else MISSING

    def name_of(self, call: Any) -> str:
        """The name of the function that a node calls, whatever alias the user gave it."""
        if not isinstance(call, ast.Call):
            return ""
        name = getattr(self.value(call.func), "__name__", None)
        return name if isinstance(name, str) else syntax.last_name(call)

    def calls(self, *names: str) -> str:
        """Whichever of these functions raised, or nothing. Without source, any on the line counts."""
        used = [self.name_of(self.node)]
        if self.node is None:
            theirs = (each for each in self.on_line if not is_plain_object(each.value))
            used = [each.rest or getattr(each.value, "__name__", "") for each in theirs]
        return next((name for name in used if name in names), "")

    def tracers(self, node: Any) -> list[Any]:
        """The names and paths in a node whose traced values it uses."""
        is_static = syntax.last_name(node) in _KNOWN_WHILE_TRACING and not isinstance(node, ast.Name)
        if is_static or not isinstance(node, ast.AST):
            return []
        if is_tracer(self.value(node)):
            return [node]
        return [each for child in ast.iter_child_nodes(node) for each in self.tracers(child)]

    @cached_property
    def transformation_name(self) -> str:
        """What was tracing, such as `jit`, or nothing if the error does not say."""
        name = self.names("traced for")
        if name in ("while_cond", "while_body"):
            return "while_loop"
        return name or ("vmap" if self.says("mapped tracer") else "")

    def transformation(self) -> str:
        """Words for what was tracing, to start a sentence."""
        name = self.transformation_name
        return f"Under `{name}`" if name else "While JAX traces this function"


def _entries(error: BaseException) -> list[TracebackType]:
    found, entry = [], error.__traceback__
    while entry:
        found.append(entry)
        entry = entry.tb_next
    return found


def lines_of(error: BaseException, user_code: UserCode) -> list[Place]:
    """The user's lines in an error's traceback, from the outside in."""
    places = (Place(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__))
    return [place for place in places if user_code.owns(place.file)]
