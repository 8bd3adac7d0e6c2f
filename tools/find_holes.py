"""Look for wrong answers that an exercise's check would pass, and for right ones that it would refuse.

Each solution is changed in many small ways. A changed solution that passes the check, and yet differs from
the reference on an input where both solutions agree with it, is a hole. docs/exercises.md has the method.
"""

import contextlib
import io
import json
import tempfile
import textwrap
import time
import warnings
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import click
import jax
import numpy as np

from jaxbook import check, exercises
from jaxbook.checking import (
    Exercise,
    Failure,
    Raised,
    Result,
    Trial,
    WrongValues,
    compare,
    headline,
    listing,
    runner,
)
from jaxbook.checking.catalogue import find_exercise
from jaxbook.checking.settings import standard_settings
from jaxbook.checking.time_limit import time_limit
from jaxbook.contents import CHAPTERS, find_chapter
from tools.gaps import gaps
from tools.input_search import Probe, probes
from tools.mutants import Mutant, mutants

_TIMEOUT = 5
_SEARCH_SECONDS = 3
_CLEARLY = 10  # A mutant must be this many tolerances off, so that rounding is no hole.
_LAST_HOLES = Path(__file__).parents[1] / ".holes"
_IMPORTS = "import jax\nimport jax.numpy as jnp\n"


@dataclass
class Report:
    """What the attack on one exercise found."""

    mutants: int = 0
    inputs: int = 0
    holes: list[tuple[Mutant, Probe]] = field(default_factory=list)
    survivors: list[Mutant] = field(default_factory=list)
    """They pass the check, and no input was found on which they differ."""
    disputed: set[str] = field(default_factory=set)
    """The sorts of input on which a solution differs from the reference."""
    gaps: list[str] = field(default_factory=list)
    """What is true of an input on which the solutions agree with it, and of none of the cases."""
    advice: dict[str, list[Mutant]] = field(default_factory=lambda: defaultdict(list))


def attack(exercise: Exercise, only: Container[str] | None = None) -> Report:
    """Check the mutants of the two solutions, and search for an input that exposes each that passes."""
    sources = exercise.solution.code, exercise.solution.other_way
    report, passing = Report(), []
    for mutant in [*mutants(sources[0], exercise.name, _kinds(exercise)), *mutants(sources[1])]:
        if only is not None and mutant.code not in only:
            continue
        try:
            answer = exercise.define(_IMPORTS + mutant.code)
        except Exception:
            continue
        report.mutants += 1
        if result := _check(exercise, answer):
            passing.append((mutant, answer))
        elif result.failure and not isinstance(result.failure, Raised):
            report.advice[result.failure.advice].append(mutant)
    with standard_settings(float32=True, small=True), time_limit(_TIMEOUT):
        solutions, agreed = list(map(exercise.define, sources)), []
        for probe in probes(exercise) if exercise.values else []:
            if not any(_differs(each, probe, 1) for each in solutions):
                agreed.append(probe)
            elif not probe.is_spoilt:
                report.disputed.add(probe.label)
        report.inputs = len(agreed)
        cases = [trial.case for trials in exercise.trials(np.random.default_rng(0)) for trial in trials]
        report.gaps = gaps(cases, [probe.trial.case for probe in agreed])
        for mutant, answer in passing:
            end = time.process_time() + _SEARCH_SECONDS
            tried = (each for each in agreed if time.process_time() < end)
            if exposing := next((each for each in tried if _differs(answer, each, _CLEARLY)), None):
                report.holes.append((mutant, exposing))
            else:
                report.survivors.append(mutant)
    return report


def _kinds(exercise: Exercise) -> str:
    """The dtype's kind for each argument of the first case, or a space where it is not an array."""
    first = next(exercise.trials(np.random.default_rng(0)), None)
    args = first[0].case.args.values() if first else ()
    return "".join(arg.dtype.kind if isinstance(arg, np.ndarray) else " " for arg in args)


def refusals(exercise: Exercise, seeds: int) -> Iterator[str]:
    """Each right answer in the exercise's folder that fails on one of so many seeds, and how."""
    folder = find_chapter(str(exercise.chapter)).folder / "exercises" / exercise.name
    for path in [folder / "solution.py", folder / "other_way.py", *sorted(folder.glob("right/*.py"))]:
        answer = exercise.define(path.read_text(encoding="utf-8"))
        for seed in range(seeds):
            if not (result := _check(exercise, answer, seed, timeout=None)):
                yield f"{path.name}, seed {seed}: {headline(result.failure) if result.failure else result}"
                break


def _check(exercise: Exercise, answer: Any, seed: int = 0, timeout: float | None = _TIMEOUT) -> Result:
    # No answer here has a helper that is redefined, so JAX's traces can be kept.
    with patch.object(runner, "fresh_traces", contextlib.nullcontext):
        return check(exercise, answer, seed=seed, timeout=timeout)


def _differs(answer: Any, probe: Probe, tolerances: float) -> bool:
    trial, case = probe.trial, probe.trial.case
    atol = jax.tree.map(lambda each: tolerances * each, trial.atol)

    def is_wrong(trial: Trial) -> bool:
        with trial.blaming():
            actual = trial.run(answer, case.for_answer())
        difference = compare(actual, probe.expected, tolerances * trial.values.rtol, atol)
        if probe.is_spoilt and isinstance(difference, WrongValues):  # Only a NaN that spreads is a fault.
            return bool(np.isfinite(difference.expected[difference.wrong]).any())
        return bool(difference)

    try:
        if is_wrong(replace(trial, jit=trial.values.jit)):
            return True
    except Failure:
        return True
    with contextlib.suppress(Failure):
        if trial.values.jit and not case.is_finite() and trial.may_hide_nan(answer):
            return is_wrong(replace(trial, op_by_op=True))
    return False


def _attack_and_remember(exercise: Exercise, again: bool) -> Report:
    path = _LAST_HOLES / f"{exercise.name}.json"
    report = attack(exercise, json.loads(path.read_text()) if again and path.exists() else None)
    _LAST_HOLES.mkdir(exist_ok=True)
    path.write_text(json.dumps([mutant.code for mutant, _ in report.holes]))
    return report


def _lines(report: Report, survivors: bool, advice: bool) -> Iterator[str]:
    by_input = defaultdict(list)
    for mutant, probe in report.holes:
        by_input[probe.label, listing(probe.trial.case.shown())].append(str(mutant))
    for (label, shown), changes in by_input.items():
        yield from (f"HOLE {change}" for change in dict.fromkeys(changes))
        yield f"  differs on this input ({label}):\n{shown[:400]}"
    if report.disputed:
        yield f"A solution differs from the reference on: {'; '.join(sorted(report.disputed))}"
    if report.gaps:
        yield f"There is no case where: {'; '.join(report.gaps)}"
    if survivors or not report.inputs:
        yield from (f"passes: {each}" for each in dict.fromkeys(map(str, report.survivors)))
    for text, told in report.advice.items() if advice else ():
        yield f"told {textwrap.shorten(text, 150)!r}:"
        yield from (f"    {each}" for each in told[:: max(1, len(told) // 3)][:4])


@click.command(help=__doc__)
@click.argument("names", metavar="[CHAPTER or EXERCISE]...", nargs=-1)
@click.option("--survivors", is_flag=True, help="List the mutants that pass and were not seen to differ.")
@click.option("--advice", is_flag=True, help="List each piece of advice, with some mutants that got it.")
@click.option("--seeds", type=click.IntRange(1), help="Only check the right answers, on so many seeds.")
@click.option("--again", is_flag=True, help="Try only the mutants that were holes in the last run.")
@click.option("--gaps", "only_gaps", is_flag=True, help="Try no mutants, and only list what the cases lack.")
def main(
    names: tuple[str, ...], again: bool, only_gaps: bool, survivors: bool, advice: bool, seeds: int | None
) -> None:
    chapters = {each.name for each in CHAPTERS}
    try:
        groups = [exercises(name) if name in chapters else [find_exercise(name)] for name in names]
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    faults = 0
    with tempfile.TemporaryDirectory() as cache, warnings.catch_warnings(action="ignore"):
        jax.config.update("jax_compilation_cache_dir", cache)
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
        jax.config.update("jax_persistent_cache_min_entry_size_bytes", -1)
        for exercise in (each for group in groups or [exercises()] for each in group):
            with contextlib.redirect_stdout(io.StringIO()):  # Answers may print.
                if seeds:
                    lines = list(refusals(exercise, seeds))
                    summary, faults = f"{len(lines)} right answers refused", faults + len(lines)
                else:
                    report = attack(exercise, ()) if only_gaps else _attack_and_remember(exercise, again)
                    lines, faults = list(_lines(report, survivors, advice)), faults + len(report.holes)
                    summary = (
                        f"{report.mutants} mutants, {len(report.holes) + len(report.survivors)} pass, "
                        f"{len(report.holes)} holes on {report.inputs} inputs"
                    )
            click.echo(f"{exercise.name}: {summary}")
            click.echo(textwrap.indent("".join(f"{line}\n" for line in lines), "  "), nl=False)
            jax.clear_caches()  # Thousands of compiled programs would use up the process's memory maps.
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
