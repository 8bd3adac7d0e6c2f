"""`jaxbook grade`, from a download to the reports."""

import sys
import time
from collections.abc import Collection, Iterator
from pathlib import Path

import click

from .collecting.submissions import Submission, sort_by_student
from .collecting.uploads import open_download
from .refusal import Refusal
from .reporting.doubts import Doubter
from .reporting.grades import replacement
from .reporting.overrides import read_overrides
from .reporting.reports import report
from .reporting.roster import Roster
from .running.conditions import Conditions
from .running.judging import Judge
from .running.pool import Pool
from .running.sandbox import Limits, Sandbox, usable_cores, why_not_isolated
from .running.store import Store
from .running.validation import prove_grading
from .setting.assignment import Assignment
from .setting.questions import record, seed_for

_SECONDS_BETWEEN_LINES = 10


def grade(
    assignment: Assignment,
    download: Path,
    out: Path,
    roster_path: Path | None,
    jobs: int | None,
    isolation: str,
    force: bool,
) -> None:
    """Everything that can be refused is read first, and no report is written until everyone is graded."""
    if download.resolve() in ((out / name).resolve() for name in ("", "results", "feedback")):
        raise Refusal("The reports would be written among the submissions. Choose another folder for --out.")
    if roster_path and roster_path.resolve() in (
        (out / name).resolve() for name in ("roster.csv", "grades.csv")
    ):
        raise Refusal(
            f"The grader would write over {roster_path}. Keep the file that you exported under another name."
        )
    roster = Roster(roster_path, assignment) if roster_path else None
    private = [*assignment.files, out / "results", out, *filter(None, [roster_path])]
    with open_download(download, private) as (uploads, refused):
        for sentence in refused:
            click.echo(sentence, err=True)
        if not uploads:
            raise Refusal(f"{download} holds no submissions.")
        private.append(download)
        limits = Limits.for_timeout(assignment.timeout, assignment.memory)
        conditions = Conditions(limits, _choose_isolation(isolation, private))
        store = Store(out, assignment)
        names = {each.key: each.student for each in store.records()}
        people = roster.canvas_names if roster else {}
        submissions = sort_by_student(uploads, download.is_file(), assignment.path.stem, people, names)
        if not submissions:
            raise Refusal(f"{download} holds no submissions.")
        for submission in submissions:
            submission.source = download.resolve().name
        submissions = [each for each in submissions if force or not _is_outdated(each, store)]
        students = (names | {each.key: each.student for each in submissions}).values()
        read_overrides(out / "overrides.csv", students, assignment.points, quiet=True)
        judges = [
            Judge(record(each, seed_for(store.secret, each.exercise.name)), small=not each.own)
            for each in assignment.declarations
        ]
        doubter = Doubter(store, assignment.points, {each.name: each.digest for each in judges}, conditions)
        doubter.remember_stored(store.records())
        jobs = min(jobs or len(usable_cores()), max(len(submissions), len(judges)))
        with Pool(judges, conditions, private, jobs, force) as pool:
            _grade_all(assignment, submissions, store, judges, pool)
    # Again, since a long run gives time to edit it.
    overrides = read_overrides(out / "overrides.csv", students, assignment.points)
    present = {each.key for each in submissions}
    for remark in report(assignment, store, present, overrides, doubter, conditions, roster):
        click.echo(remark)


def _choose_isolation(isolation: str, private: list[Path]) -> bool:
    reason = "--isolation is off" if isolation == "off" else why_not_isolated(private)
    if reason and isolation == "on":
        raise Refusal(
            f"Nothing was run, because {reason}: install it on Linux with `sudo apt install bubblewrap`, or "
            "choose `--isolation off`, which lets students' code use the network and change your files."
        )
    click.echo(
        f"Students' code is NOT isolated, because {reason}. It can use the network, and read or change your "
        "files."
        if reason
        else "Students' code is isolated by bubblewrap.",
        err=bool(reason),
    )
    return not reason


def _is_outdated(submission: Submission, store: Store) -> bool:
    earlier = store.load(submission.key)
    if is_outdated := bool(earlier and 0 < submission.attachment < earlier.attachment):
        click.echo(
            f"{submission.student}: a later Canvas submission is graded already. --force takes this one."
        )
    return is_outdated


def _grade_all(
    assignment: Assignment, submissions: list[Submission], store: Store, judges: list[Judge], pool: Pool
) -> None:
    declarations = {each.exercise.name: each for each in assignment.declarations}
    replaced = []

    def refresh(submission: Submission, sandbox: Sandbox) -> None:
        earlier = store.load(submission.key)
        store.save(current := pool.grade(submission, earlier, sandbox))
        if earlier and current.replaced != earlier.replaced:
            replaced.append(f"{current.student}: {replacement(current.replaced[-1], assignment.points)}")

    def survey(submission: Submission, sandbox: Sandbox) -> tuple[Submission, Collection[str]]:
        earlier = store.load(submission.key)
        if earlier is None:
            return submission, declarations
        current, due = pool.survey(submission, earlier, sandbox)
        if not due and current != earlier:  # Such as a new name, or a note on a file that was refused.
            store.save(current)
        return submission, due

    def prove(judge: Judge, sandbox: Sandbox) -> None:
        sandbox.clear()
        prove_grading(declarations[judge.name], judge, sandbox)

    surveyed = [pair for pair in pool.map(survey, submissions) if pair[1]]
    click.echo(
        f"Submissions: {len(submissions)}. To grade: {len(surveyed)}. Unchanged: "
        f"{len(submissions) - len(surveyed)}."
    )
    names = {name for _, due in surveyed for name in due}
    list(pool.map(prove, [judge for judge in judges if judge.name in names]))
    waiting = sorted((submission for submission, _ in surveyed), key=lambda each: each.student)
    _show_progress(pool.map(refresh, waiting), len(waiting))
    for line in sorted(replaced):
        click.echo(line)


def _show_progress(steps: Iterator[None], length: int) -> None:
    """A bar in a terminal, and now and then a line in a log."""
    in_terminal, last = sys.stdout.isatty(), time.monotonic()
    with click.progressbar(
        steps, length, label="Grading", show_pos=True, hidden=not in_terminal or not length
    ) as bar:
        for done, _ in enumerate(bar, start=1):
            if not in_terminal and (done in (1, length) or time.monotonic() > last + _SECONDS_BETWEEN_LINES):
                click.echo(f"Graded {done}/{length}")
                last = time.monotonic()
