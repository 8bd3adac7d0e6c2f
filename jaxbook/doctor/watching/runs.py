"""Run the reader's function once, and leave everything as it was."""

import contextlib
import io
import threading
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import jax

from .. import versions
from ..lending import lend
from ..report import Finding
from ..sites import Place, Reader
from ..values import numbers_in
from .events import Audience, Detector, Program, Tracing, call_reader
from .operations import MOST_STEPS, Interpreter, interpret
from .python import MOST_LINES, PythonWatcher

D = TypeVar("D", bound=Detector)
_ONE_AT_A_TIME = threading.RLock()  # Two threads would undo each other's wrapping out of order.


class Call(NamedTuple):
    """What `diagnose` was asked to look at."""

    fn: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    reader: Reader
    fallback: Place


@dataclass
class Run:
    """What one run showed."""

    result: dict[str, Any]
    """The numbers and arrays that it returned, by path."""
    error: BaseException | None
    findings: list[Finding]
    skipped: list[str]
    detectors: list[Detector]
    programs: list[Program]
    last_traced: list[tuple[Tracing, Any]]
    warnings: dict[str, Place | None]
    """Each warning, and the reader's line that first led to it."""

    def detector(self, kind: type[D]) -> D:
        """This run's detector of a class."""
        return next(each for each in self.detectors if isinstance(each, kind))


def _quietly() -> contextlib.AbstractContextManager[Any]:
    return contextlib.redirect_stdout(io.StringIO())


def run_watched(call: Call, kinds: Sequence[type[Detector]], afresh: bool = False) -> Run:
    """Run it in front of the detectors. With none, each program runs whole, and still donates nothing."""
    detectors = [kind(call.reader, call.fallback) for kind in kinds]
    audience = Audience(detectors)
    interpreter = Interpreter(call.reader, audience, MOST_STEPS if kinds else 0)
    result, error = None, None
    findings: list[Finding] = []
    warned: dict[str, Place | None] = {}
    with (
        _ONE_AT_A_TIME,
        lend(call.fn, call.args, call.kwargs) as (args, kwargs),
        warnings.catch_warnings(),
    ):
        watcher = PythonWatcher(call.reader, audience, [call.fn, *args, *kwargs.values()])
        warnings.simplefilter("always")
        warnings.showwarning = lambda message, *_, **__: warned.setdefault(str(message), watcher.place)  # type: ignore[assignment]
        audience.tell("started", call.fn, args, kwargs)
        try:
            with contextlib.ExitStack() as stack:
                # These would stop the run at a NaN, before its cause and its effect are known.
                stack.enter_context(jax.debug_nans(False))
                stack.enter_context(jax.debug_infs(False))
                if afresh or not kinds:  # The first run has shown what it prints.
                    stack.enter_context(_quietly())
                if afresh:
                    stack.enter_context(versions.unseen_context())
                stack.enter_context(interpret(interpreter, watcher))
                if kinds:
                    stack.enter_context(watcher.watch())
                result = call_reader(call.fn, args, kwargs)
                jax.effects_barrier()
        except (Exception, SystemExit) as raised:
            error = raised
        else:
            for detector in list(audience.detectors):
                findings += audience.ask(detector, lambda each: list(each.findings(result)), detector) or []
        result = numbers_in(result)  # Before the arguments are put back, since it may be one of them.
    skipped = [
        *interpreter.skipped,
        *audience.failures,
        *(note for each in detectors for note in each.skipped),
    ]
    if watcher.gave_up:
        skipped.append(f"Python outside JAX's transformations after its first {MOST_LINES:,} lines.")
    programs = [program for program in watcher.programs.values() if program]
    return Run(
        result,
        error,
        findings,
        list(dict.fromkeys(skipped)),
        detectors,
        programs,
        watcher.last_traced,
        warned,
    )


def run_plainly(call: Call) -> BaseException | None:
    """Run it unwatched, and return what it raises."""
    with lend(call.fn, call.args, call.kwargs) as (args, kwargs), _quietly():
        try:
            call_reader(call.fn, args, kwargs)
        except (Exception, SystemExit) as error:
            return error
    return None
