"""Decide which runs a function needs, and gather what they show into a report."""

import sys
from collections.abc import Callable
from typing import Any

from .loud import explain_error
from .report import Finding, Report
from .silent import DETECTORS, IMPORTANCE, cached, precision
from .silent.leaks import Leaks
from .sites import Place, Reader, innermost_function
from .values import is_tracer
from .versions import current_trace, evaluates
from .watching.runs import Call, Run, run_plainly, run_watched


def diagnose(fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Report:
    """Run `fn(*args, **kwargs)`, and report the mistakes that it makes, whether or not it raises.

    It usually runs `fn` once, and at most four times. The arguments are left as they were.

    >>> import jax.numpy as jnp
    >>> report = diagnose(lambda months: months[12], jnp.arange(12))
    >>> report.findings[0].kind
    'index-out-of-bounds'
    """
    if not callable(fn):
        what = "a tracer" if is_tracer(fn) else f"a value of type {type(fn).__name__}"
        raise TypeError(
            f"diagnose needs a function, but got {what}. Write diagnose(f, x), not diagnose(f(x))."
        )
    if not evaluates(current_trace()):
        raise RuntimeError("Call diagnose outside jit, grad and vmap, and pass it the transformed function.")
    reader, caller = Reader(fn), sys._getframe(1)
    code = getattr(innermost_function(fn), "__code__", None)
    fallback = Place(caller.f_code.co_filename, caller.f_lineno)
    if code and reader.owns(code.co_filename):
        fallback = Place(code.co_filename, code.co_firstlineno)
    call = Call(fn, args, kwargs, reader, fallback)

    first = run_watched(call, DETECTORS)
    if first.error:
        return _report_error(call, first)
    run, findings, skipped = first, first.findings, first.skipped
    if any(not program.tracings for program in first.programs):
        # JAX had traced something before, so its Python did not run. Make it trace again.
        second = run_watched(call, DETECTORS, afresh=True)
        if second.error:
            return _report_error(call, second)
        run, findings = second, [*second.findings, *findings]
        if not any(each.kind in ("side-effect", "leaked-tracer", "stale-capture") for each in findings):
            findings += cached.compare(first, second)
    cut, not_compared = precision.compare(call, run)
    return Report(_in_order([*cut, *findings]), _looked_at(run), (*skipped, *not_compared))


def _report_error(call: Call, run: Run) -> Report:
    def explained(error: BaseException) -> Finding:
        context = {"fn": call.fn, "args": call.args, "kwargs": call.kwargs, "traced": run.last_traced}
        return explain_error(error, reader=call.reader, fallback=call.fallback, **context)  # type: ignore[arg-type]

    assert run.error
    finding = explained(run.error)
    if finding.kind == "other":  # The watching itself might be the cause.
        error = run_plainly(call)
        if error is None:
            reason = (
                f"anything. The function runs by itself, but raised {type(run.error).__name__} when watched."
            )
            return Report([], ("It ran without an error.",), (reason,))
        finding = explained(error)
    elif finding.kind == "leaked-tracer":  # The store itself may have been seen.
        finding = next(iter(run.detector(Leaks).findings(None)), finding)
    return Report(
        [finding],
        ("It ran until the error.",),
        ("silent mistakes. Mend the error, and run `diagnose` again.",),
    )


def _in_order(findings: list[Finding]) -> list[Finding]:
    distinct: dict[tuple[str, str, int], Finding] = {}
    for each in findings:
        distinct.setdefault((each.kind, each.file, each.line), each)
    return sorted(distinct.values(), key=lambda each: IMPORTANCE.index(each.kind))


def _looked_at(run: Run) -> tuple[str, ...]:
    *most, last = [detector.looks_for for detector in run.detectors]
    return (
        "It ran without an error on these arguments.",
        f"It was watched for {', '.join(most)} and {last}.",
    )
