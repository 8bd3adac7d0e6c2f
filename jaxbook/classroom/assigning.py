"""`jaxbook assign`, from a TOML file to what is handed out."""

import contextlib
import secrets
from pathlib import Path

import click

from .gradescope.archive import limits_for, write_zip
from .running.judging import Judge
from .running.marking import modules_to_preload
from .running.sandbox import Limits, Sandbox, why_not_isolated
from .running.validation import prove_grading, prove_on_many_seeds, prove_self_check, uses_the_seed
from .setting.assignment import Assignment
from .setting.handout import write_handout
from .setting.questions import record, seed_for
from .setting.withholding import definitions_in


def assign(assignment: Assignment, out: Path, gradescope: bool) -> None:
    """Prove every exercise, and only then write anything."""
    secret = secrets.token_hex(16) if assignment.seed is None else assignment.seed
    limits = (
        limits_for(assignment) if gradescope else Limits.for_timeout(assignment.timeout, assignment.memory)
    )
    own, judges = [], []
    for declaration in assignment.declarations:
        name, question = declaration.exercise.name, record(declaration, seed=0)
        prove_self_check(declaration, question)
        judges.append(Judge(record(declaration, seed_for(secret, name))))
        click.echo(f"✓ {name}: the solution passes, and the starter does not.")
        if declaration.own:
            own.append(question)
            if carried := definitions_in(question.source):
                click.echo(f"  The hand-out carries your {', '.join(carried)}, which students can read.")
            if not declaration.exercise.values:
                click.echo(
                    "  It has no `Values`, so all of its checks are public. They must not compute the answer."
                )
            if not uses_the_seed(declaration.exercise):
                click.echo(
                    "  None of its cases draws from `rng`, so it is graded on inputs that students have seen."
                )
            elif declaration.exercise.values:
                click.echo(
                    f"  Its solutions are right on {prove_on_many_seeds(declaration.exercise)} other seeds."
                )
    # As in grading, which shows up a file that it would lack.
    isolated = not why_not_isolated(assignment.files)
    sandbox = Sandbox(limits, isolated, assignment.files, modules_to_preload(judges))
    with contextlib.closing(sandbox):
        for declaration, judge in zip(assignment.declarations, judges, strict=True):
            prove_grading(declaration, judge, sandbox)
    click.echo("✓ The solutions pass the grader too, on other inputs.")

    out.mkdir(parents=True, exist_ok=True)
    handout = out / f"{assignment.path.stem}.ipynb"
    write_handout(assignment, own, handout)
    click.echo(f"Wrote {handout}, for the students.")
    if gradescope:
        archive = out / f"{assignment.path.stem}-autograder.zip"
        write_zip(assignment, judges, archive)
        click.echo(f"Wrote {archive}, for Gradescope only: it holds the grading inputs.")
    if len(own) < len(judges):
        click.echo(
            "The book's solutions are public: any student can read them. For work that must be a student's "
            "own, write your own exercises, as the manual's page on teaching shows."
        )
