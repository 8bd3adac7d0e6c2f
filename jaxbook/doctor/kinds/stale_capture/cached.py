"""A program that JAX cached before `diagnose` was called, and that the code would no longer make."""

import functools
from collections.abc import Iterator

from ...report import Finding, finding
from ...sites import Place
from ...values import fingerprint, show
from ...watching.events import Origin, Program
from ...watching.outlines import Line, outline
from ...watching.runs import Run
from .captured import ADVICE, StaleCaptures


def compare(as_cached: Run, afresh: Run) -> Iterator[Finding]:
    """Where a program that the first run found in the cache differs from every fresh trace."""
    for old in as_cached.programs:
        fresh = [new for new in afresh.programs if _signature(new) == _signature(old)]
        if old.tracings or not fresh or not all(new.tracings for new in fresh):
            continue
        lines, outlines = outline(old), list(map(outline, fresh))
        if not any([line.meaning for line in each] == [line.meaning for line in lines] for each in outlines):
            pairs = zip(lines, outlines[0], strict=False)
            yield _word(
                afresh, fresh[0], next((pair for pair in pairs if pair[0].meaning != pair[1].meaning), None)
            )


def _signature(program: Program) -> list[object]:
    functions = [
        (each.debug_info.func_src_info, [str(v.aval) for v in each.invars]) for each in program.jaxprs
    ]
    return [program.primitive, *functions]


def _word(run: Run, program: Program, pair: tuple[Line, Line] | None) -> Finding:
    detector, tracing = run.detector(StaleCaptures), program.tracings[0]
    place = Place(tracing.entry.f_code.co_filename, tracing.entry.f_code.co_firstlineno)
    difference = "differs from what the code gives now"
    if pair:
        origin = functools.reduce(Origin.child, pair[1].equations, Origin.blank(detector.user_code))
        place = origin.site.place if origin.site else place
        values = zip(pair[0].constants, pair[1].constants, strict=False)
        for old, new in [each for each in values if fingerprint(each[0]) != fingerprint(each[1])][:1]:
            captures = list(detector.captures.get(tracing, {}).values())
            same = [each for each in captures if _same(each.variable.value, new)]
            here = [each for each in captures if each.place == place and not callable(each.variable.value)]
            capture = next(iter([each for each in same if each.place == place] or same or here), None)
            place, name = (capture.place, f"`{capture.variable.name}`") if capture else (place, "a value")
            difference = f"holds an old copy of {name}"
            if show(old) != show(new):
                difference += f": it uses {show(old)} where the code now gives {show(new)}"
    message = (
        f"JAX traced {tracing.name} in an earlier call, and the program that it keeps {difference}. JAX "
        "looks at a function's arguments, and does not notice when a global, a closure, an attribute or a "
        "helper changes."
    )
    return finding(
        "stale-capture", place, message, f"{ADVICE} For now, `jax.clear_caches()` forgets the old program."
    )


def _same(value: object, constant: object) -> bool:
    return value is constant or (isinstance(value, int | float) and show(float(value)) == show(constant))
