"""Find the call of `grad` behind an error, with its function and the arguments that it differentiates."""

from typing import Any

from .. import syntax
from . import source
from .crash import Crash
from .source import Written

GRADS = ("grad", "value_and_grad")
DERIVATIVES = (*GRADS, "jacfwd", "jacrev", "jacobian", "hessian", "jvp")


def differentiated(crash: Crash) -> tuple[Written | None, Written | None]:
    """The call of `grad`, and the user's function inside it."""
    grad = source.applied(crash, *GRADS)
    function = source.function_in(grad.node, crash) if grad and crash.frame else None
    last = [tracing.entry.f_code for tracing, _ in crash.traced if "grad" in tracing.under][-1:]
    seen = source.function_at(last[0].co_filename, last[0].co_firstlineno) if last else None
    return grad, function or source.called_function(crash) or seen


def differentiated_arguments(crash: Crash) -> list[tuple[str, Any]]:
    """The name and value of each argument that `argnums` chooses."""
    given, grad = source.passed(crash), source.applied(crash, *DERIVATIVES)
    chosen = syntax.argument(grad.node, 1, "argnums") if grad else None
    numbers = syntax.constants(chosen) if chosen else [0]
    return [given[at] for at in numbers if isinstance(at, int) and at < len(given)]
