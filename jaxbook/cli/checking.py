"""`jaxbook check`."""

import os
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..contents import CHAPTERS, exercise_chapters
from ..extras import MissingLibrary
from .opening import WORKING_FOLDER

if TYPE_CHECKING:
    from ..checking import Result, Worker

Found = dict[str, tuple["Result", Path]]

_RANK = {"not started": 0, "failed": 1, "passed": 2}


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False, path_type=Path))
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, 86400, min_open=True),
    default=30,
    show_default=True,
    help="How long one answer may take.",
)
def check(paths: tuple[Path, ...], timeout: float) -> None:
    """Check the answers in notebooks, .py files or a working folder, and say what to do next.

    By default it looks in ./jaxbook-work if that exists, and otherwise in this folder.

    This runs the answers' code, as opening and running the notebook would. It exits with 1 if an
    answer fails or a file cannot be read.
    """
    from ..checking import Worker

    paths = paths or (WORKING_FOLDER if WORKING_FOLDER.is_dir() else Path(),)
    found: Found = {}
    trouble = False
    with Worker(timeout) as worker:
        for path in _files(paths):
            try:
                trouble |= not _check_file(path, worker, found)
            except ChildProcessError as error:
                raise click.ClickException(str(error)) from None
    if found:
        _show_progress(found)
        click.echo(f"\n{_next_step(found)}")
    if trouble or not found:
        raise SystemExit(1)


def _files(paths: tuple[Path, ...]) -> Iterator[Path]:
    for path in dict.fromkeys(paths):
        inside = sorted([*path.glob("[!.]*.ipynb"), *path.glob("[!.]*.py")]) if os.path.isdir(path) else []
        yield from inside or [path]


def _check_file(path: Path, worker: "Worker", found: Found) -> bool:
    """Report on one file, keep its best results in `found`, and return whether all was well."""
    from ..checking import AnswerFile, UnreadableFile

    try:
        if os.path.isdir(path):
            raise UnreadableFile("this folder holds no notebook or Python file.")
        answers = AnswerFile(path)
    except (UnreadableFile, MissingLibrary) as error:
        click.echo(f"{path}: {error}")
        return False
    if answers.remark:
        click.echo(answers.remark)
    slips = {name: slip for name in exercise_chapters() if (slip := answers.misnamed(name))}
    if not (exercises := answers.exercises):
        click.echo(f"{path}: it defines nothing with an exercise's name.", nl=False)
        click.echo("".join(f" {slip}" for slip in slips.values()))
        return True
    click.echo(f"{path}")
    statuses = []
    for exercise in exercises:
        result = worker.check(path, exercise.name)
        statuses.append(result.status)
        if result.passed:
            click.echo(f"  ✓ {result.name}: passed")
        elif result.status == "failed":
            click.echo(f"  ✗ {result.name}: failed\n{textwrap.indent(result.message, ' ' * 6)}")
        if result.status != "not started":
            slips.pop(result.name, None)
        if result.name not in found or _RANK[result.status] > _RANK[found[result.name][0].status]:
            found[result.name] = result, path
    if "not started" in statuses:
        click.echo(f"  ○ {statuses.count('not started')} not started")
    for slip in slips.values():
        click.echo(f"  {slip}")
    return "failed" not in statuses


def _show_progress(found: Found) -> None:
    from ..checking import Result

    click.echo("\nProgress")
    for chapter in CHAPTERS:
        names = chapter.exercise_names
        if found.keys() & names:
            results = [found[name][0] if name in found else Result(name, "not started", "") for name in names]
            marks, passed = "".join(each.symbol for each in results), sum(map(bool, results))
            click.echo(f"  {chapter.stem:24} {marks:10} {passed} of {len(names)} passed")


def _next_step(found: Found) -> str:
    for result, path in found.values():
        if result.status == "failed":
            return f'Next: fix {result.name} in {path}. For a nudge, run hint("{result.name}") there.'
    chapters = exercise_chapters()
    passed = {name for name, (result, _) in found.items() if result.passed}
    # Carry on from the furthest chapter reached, and only then go back for what was skipped.
    reached = max(chapters[name].number for name in passed or list(found)[:1])
    for name in sorted(chapters, key=lambda name: chapters[name].number < reached):
        if name not in passed:
            place = found[name][1] if name in found else f"the chapter {chapters[name].name}"
            return f"Next: {name}, in {place}."
    return "You have passed every exercise in the book."
