"""Try the watching on a known program, since a new JAX can move a hook without any error."""

from collections.abc import Sequence
from typing import Any

import jax
from jax import lax

from . import versions
from .sites import Place, UserCode
from .watching.events import Detector, Request, Step, Tracing
from .watching.runs import Call, run_watched

_EXPECTED = {
    "the trace state that libraries compare": "same state",
    "the operations that a function asks for": "asked sin",
    "the programs that `jit` makes": "program jit",
    "what `grad` differentiates": "differentiated sin",
    "what `jit`, `vmap` and `grad` trace": "traced grad vmap jit",
    "what `scan` traces": "traced scan",
    "the values of operations, and their lines": "ran cos",
    "the steps of a loop": "ran row",
}


class _OnlyThisFile(UserCode):
    def owns(self, filename: str) -> bool:
        return filename == __file__


class _Log(Detector):
    def started(self, *_: Any) -> None:
        self.seen: set[str] = set()

    def traced(self, tracing: Tracing, result: Any) -> None:
        self.seen.add(" ".join(["traced", *tracing.under]))

    def requested(self, request: Request) -> None:
        self.seen.add(f"{'program' if request.program else 'asked'} {request.name}")

    def differentiated(self, request: Request, outputs: Sequence[Any]) -> None:
        self.seen.add(f"differentiated {request.name}")

    def stepped(self, step: Step) -> None:
        if step.origin.site:
            self.seen.add(f"ran {step.name}")


def _program(state: Any) -> bool:
    slopes = jax.jit(jax.vmap(jax.grad(lambda x: lax.sin(x))))(lax.iota("float32", 1))
    lax.scan(lambda carry, x: (carry, None), None, slopes)
    return bool(versions.trace_state() == state)


def what_is_hidden() -> str:
    """What cannot be watched in this version of JAX, or nothing if all can."""
    try:
        call = Call(_program, (), {"state": versions.trace_state()}, _OnlyThisFile(), Place(__file__, 1))
        with jax.disable_jit(False), jax.transfer_guard("allow"):
            run = run_watched(call, [_Log], afresh=True)
        if run.error:
            raise run.error
    except Exception as error:
        return f"its operations ({type(error).__name__}: {error})"
    seen = run.detector(_Log).seen | ({"same state"} if run.result.get("") else set())
    return next((what for what, event in _EXPECTED.items() if event not in seen), "")
