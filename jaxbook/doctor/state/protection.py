"""Leave a call's arguments as they were, and everything else as one call would leave it.

State is restored in place rather than copied, because `jit` and closures know objects by their identity.
"""

import contextlib
import inspect
import random
import signal
import sys
import threading
import traceback
import types
from collections.abc import Hashable, Iterator, Mapping
from typing import Any

import jax
import numpy as np

from ..sites import UserCode, innermost_function
from ..values import has_64_bits, is_tracer
from .names import globals_in, names_in
from .outside import Outside
from .parts import Part, is_a
from .survey import Path, Survey
from .untracked import untracked_effects

_MAY_DELETE = frozenset(("delete", "compile", "Thread", "submit", "ThreadPoolExecutor"))
"""Signs of a way to delete an array that the watching would not prevent."""


class Protection:
    """Guards the runs of one call."""

    def __init__(self, user_code: UserCode, fn: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.obstacle = ""
        """After a run, why there must be no other. It is empty if there may be."""
        self.left: list[str] = []
        """Sentences on the arguments that could not be put back."""
        self.outside = Outside()
        self._user_code, self._args, self._kwargs = user_code, args, kwargs
        roots = [
            *_named_arguments(fn, args, kwargs),
            (getattr(fn, "__name__", "fn") if not inspect.ismethod(fn) else "self", fn),
            ("np.random", np.random.normal.__self__),  # type: ignore[attr-defined]
            ("random", random.random.__self__),  # type: ignore[attr-defined]
        ]
        self._before = Survey(user_code, [(value, Path(name, True)) for name, value in roots])
        self._shared: set[Hashable] = set()
        self._unrestorable = {each.path.owner for each in self._before.obstacles if not each.only_if_changed}
        self._unrestorable.discard(None)
        self._moved: set[tuple[str, bool]] = set()
        self._after: list[tuple[Part, Any]] | None = None
        self._note_threads()

    @contextlib.contextmanager
    def run(self, final: bool = False) -> Iterator[tuple[Any, Any]]:
        """The arguments for one run, with copies of their JAX arrays, which the function might delete.

        Each run starts from the same state. Globals and closures end as the first run left them, or the
        `final` one, which is the plain call that an earlier run failed to imitate.
        """
        is_first = self._after is None
        with contextlib.ExitStack() as stack:
            if is_first:
                stack.callback(self._finish_first)
            else:
                stack.callback(self._finish_further, final)
                self._undo()
                stack.enter_context(self.outside.muted())
            lent = self._lend(is_watched=not final)
            stack.enter_context(self.outside.watched(self._note_thread, refuse=not is_first and not final))
            yield lent

    def _undo(self) -> None:
        for part, _ in self._restorable():
            part.set(part.saved)

    def note_code(self, ran: Mapping[types.CodeType, dict[str, Any]]) -> None:
        """Take account of what these functions, with their globals, may have done unseen."""
        for code, namespace in ran.items():
            self._stop(next(untracked_effects(code, namespace, self._before, self._user_code), ""))

    def _stop(self, reason: str) -> None:
        self.obstacle = self.obstacle or reason

    def _restorable(self) -> Iterator[tuple[Part, Path]]:
        for part, path in self._before.parts:
            has_moved = path[:2] in self._moved or path.owner in self._unrestorable
            if not has_moved and part.key not in self._shared:
                yield part, path

    def _lend(self, is_watched: bool) -> tuple[Any, Any]:
        names = {name for code in self._before.closures for name in names_in(code)}
        copies: dict[int, Any] = {}
        # A copy is not the original to `is` and `id`, so where that could show, only a danger justifies one.
        if is_watched and not has_64_bits() and not self._before.has_executable and not names & _MAY_DELETE:
            if any("id" in globals_in(code) for code in self._before.closures):
                return self._args, self._kwargs
            copies = dict(self._before.met_again)
        for part, path in self._restorable():
            if path.is_argument and part.references:
                part.set([_lent(value, copies) for value in part.references])
        return _lent(self._args, copies), {name: _lent(v, copies) for name, v in self._kwargs.items()}

    def _finish_first(self) -> None:
        self._note_threads()
        for each in self._before.obstacles:
            changed = each.changed
            if changed or not each.only_if_changed:
                self._stop(f"{each}, which cannot be put back as it was")
            if changed and each.is_stream:
                # Its holder may count or buffer its items, so restoring only the holder would lose data.
                self._moved.add(each.path[:2])
                if each.path.is_argument:
                    self.left.append(f"{each}, so it is as one call leaves it.")
        for part, path in self._before.parts:
            if part.key in self._shared and not part.holds(part.saved):
                self._stop(f"another thread can reach `{path.name}`, and it has changed")
                if path.is_argument:
                    self.left.append(f"Another thread can reach `{path.name}`, so its changes were kept.")
        if self.outside.effect:
            self._stop(f"the function {self.outside.effect}")
        self._after = [
            (part, part.read())
            for part, path in self._restorable()
            if not self.obstacle and not path.is_argument and not part.holds(part.saved)
        ]
        self._restore_arguments()
        for each in self._before.obstacles:
            if each.only_if_changed and each.path.is_argument and each.changed:
                self.left.append(f"{each}, so it is as one call leaves it.")

    def _finish_further(self, final: bool) -> None:
        self._note_threads()
        if self.outside.effect:
            self._stop(f"the function {self.outside.effect} when it is traced")
        if not final:
            self._undo()
            for part, state in self._after or ():
                if part.key not in self._shared:
                    part.set(state)
        self._restore_arguments()

    def _restore_arguments(self) -> None:
        for part, path in self._restorable():
            if path.is_argument:
                part.set(part.saved)

    def _note_threads(self) -> None:
        """Find what other threads could change. Whose change it was cannot be told, so none is undone."""
        for ident, innermost in sys._current_frames().items():
            if ident != threading.get_ident():
                frames = [frame for frame, _ in traceback.walk_stack(innermost)]
                self._share([frame for frame in frames if self._user_code.wrote(frame.f_code)])
                jobs = (
                    each for each in frames if each.f_globals.get("__name__") == "concurrent.futures.thread"
                )
                self._share([value for frame in jobs for value in frame.f_locals.values()])
        for handler in map(signal.getsignal, signal.valid_signals()):
            code = getattr(innermost_function(handler), "__code__", None)
            if code and self._user_code.wrote(code):
                self._share([handler])
        for thread in threading.enumerate():
            if thread is not threading.current_thread():
                self._note_thread(thread)

    def _note_thread(self, thread: threading.Thread) -> None:
        if type(thread).__module__ == "threading" or self._user_code.wrote(type(thread).run.__code__):
            self._share([type(thread), *vars(thread).values()])

    def _share(self, roots: list[Any]) -> None:
        self._shared |= Survey(self._user_code, [(each, Path("", False)) for each in roots], save=False).keys


def _named_arguments(fn: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[tuple[str, Any]]:
    try:
        parameters = inspect.signature(fn).parameters.values()
        names = [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    except (TypeError, ValueError):
        names = []
    names += [f"args[{n}]" for n in range(len(names), len(args))]
    return [*zip(names, args, strict=False), *kwargs.items()]


def _lent(value: Any, copies: dict[int, Any]) -> Any:
    """The value, or a stand-in if it is a JAX array or a tuple that holds one."""
    if id(value) in copies:
        return copies[id(value)]
    copy = value
    if is_a(value, tuple):
        items = [_lent(item, copies) for item in value]
        if any(new is not old for new, old in zip(items, value, strict=True)):
            copy = tuple.__new__(type(value), items)
            if type(value).__dictoffset__:
                object.__setattr__(copy, "__dict__", vars(value))
    elif is_a(value, jax.Array) and not is_tracer(value) and not value.is_deleted():
        copy = jax.device_put(value, may_alias=False)
    elif is_a(value, np.ndarray) and has_64_bits():
        # JAX 0.10 remembers an array's 32-bit copy by its identity, and would use that in 64 bits too.
        copy = value.view()
    if copy is not value:
        copies[id(value)] = copy
    return copy
