"""Measure `jaxbook grade`: its speed beside nbgrader's, and its memory as the class grows.

Every grader gets the same notebooks, and the run stops if one gives a point that an answer's
label does not. nbgrader is not a dependency; this lends it for one run:

\b
    python book.py exec uv run --no-sync --with nbgrader python tools/benchmark_grading.py speed
"""

import ast
import compileall
import csv
import importlib.metadata
import importlib.util
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click
import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from jaxbook.checking import book_exercise
from jaxbook.contents import exercise_chapters

ROOT = Path(__file__).resolve().parents[1]
QUESTIONS = ("count_votes", "pairwise_distances", "safe_norm", "moving_average", "global_norm")
IMPORTS = "import jax\nimport jax.numpy as jnp\nimport numpy as np\n\nfrom jaxbook import check"
Points = dict[str, dict[str, float]]  # By student, then by question.


def known_answers(name: str) -> tuple[list[str], list[str]]:
    """The right answers to an exercise, and the wrong ones."""
    exercise = book_exercise(name)
    folder = exercise_chapters()[name].folder / "exercises" / name
    right, wrong = (
        [path.read_text(encoding="utf-8") for path in sorted(folder.glob(f"{each}/*.py"))]
        for each in ("right", "wrong")
    )
    return [exercise.solution.code, exercise.solution.other_way, *right], wrong


def personalise(code: str, name: str, suffix: str) -> str:
    """The answer with its parameters, variables and helpers renamed, and without the usual imports."""
    tree = ast.parse(code)
    tree.body = [node for node in tree.body if ast.unparse(node) not in IMPORTS.splitlines()]
    fields = {ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name"}
    named = [(node, fields[type(node)]) for node in ast.walk(tree) if type(node) in fields]
    bound = {getattr(*each) for each in named if not isinstance(getattr(each[0], "ctx", None), ast.Load)}
    for node, field in named:
        if (old := getattr(node, field)) in bound - {name}:
            setattr(node, field, f"{old}_{suffix}")
    return ast.unparse(tree)


def write_notebook(path: Path, answers: dict[str, str]) -> None:
    """Write each answer and its test cell, with the metadata that nbgrader needs."""

    def cell(code: str, **tags: Any) -> Any:
        plain = {"schema_version": 3, "grade": False, "solution": False, "locked": False, "task": False}
        return new_code_cell(code, metadata={"nbgrader": plain | tags})

    cells = [new_code_cell(IMPORTS)]
    for name, code in answers.items():
        cells.append(cell(code, grade_id=f"{name}_answer", solution=True))
        cells.append(
            cell(f'assert check("{name}", {name})', grade_id=name, grade=True, locked=True, points=1)
        )
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


def write_class(folder: Path, questions: Sequence[str], size: int, *, distinct: bool) -> Points:
    """Write hw.toml and the submissions, with a fifth of the answers wrong. Return the points due."""
    rng, pools = random.Random(0), {name: known_answers(name) for name in questions}
    due: Points = {}
    seen = set()
    while len(due) < size:
        drawn = {name: rng.choice(pools[name][rng.random() < 0.2]) for name in questions}
        if distinct and tuple(drawn.values()) in seen:
            continue
        seen.add(tuple(drawn.values()))
        student = f"s{len(due):04}"
        own = {name: personalise(code, name, student) for name, code in drawn.items()}
        write_notebook(folder / "submissions" / f"{student}.ipynb", own)
        due[student] = {name: float(code in pools[name][0]) for name, code in drawn.items()}
    points = "".join(f"{name} = 1\n" for name in questions)
    (folder / "hw.toml").write_text(f'title = "Benchmark"\n\n[points]\n{points}')
    return due


def run(arguments: Sequence[str], folders: Sequence[Path], watch: bool = False) -> tuple[float, float]:
    """Run `python -m` in all the folders at once: the seconds, and if watched the first's peak MB."""
    command, processes, peak = [sys.executable, "-m", *arguments], [], 0.0
    start = time.perf_counter()
    for folder in folders:
        # Jupyter looks for kernels here first. Every entrant may keep its bytecode.
        env = os.environ | {"JUPYTER_PATH": str(folder), "PYTHONDONTWRITEBYTECODE": ""}
        with (folder / "log").open("w") as log:
            processes.append(subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log))
    while watch and processes[0].poll() is None:
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{processes[0].pid}/status").read_text()):
            peak = max(peak, int(found[1]) * 1024 / 1e6)
        time.sleep(0.005)
    codes = [process.wait() for process in processes]
    seconds = time.perf_counter() - start
    for code, folder in zip(codes, folders, strict=True):
        if code:
            output = (folder / "log").read_text(errors="replace")[-3000:]
            raise click.ClickException(f"`{' '.join(arguments)}` exited with {code}:\n{output}")
    return seconds, peak


def compare(grader: str, given: Points, due: Points) -> None:
    """Stop unless every point is as due. Graders that agree with the labels agree with each other."""
    if differing := [each for each in sorted(given | due) if given.get(each) != due.get(each)]:
        lines = [f"  {each}: gave {given.get(each)}, expected {due.get(each)}" for each in differing[:5]]
        raise click.ClickException("\n".join([f"{grader} misgraded {len(differing)} of {len(due)}:", *lines]))


def by_jaxbook(folder: Path, due: Points, isolation: str, watch: bool = False) -> tuple[float, float]:
    out, questions = folder / f"isolation-{isolation}", next(iter(due.values()))
    arguments = ["jaxbook", "grade", "hw.toml", "submissions", "--out", str(out), "--isolation", isolation]
    measured = run(arguments, [folder], watch)
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        given = {
            row["student"]: {q: float(row[q] or "nan") for q in questions} for row in csv.DictReader(file)
        }
    compare(f"jaxbook with isolation {isolation}", given, due)
    return measured


def by_nbgrader(folder: Path, due: Points, processes: int) -> tuple[float, float]:
    """Share the class among one course folder for each process, and time `nbgrader autograde` alone."""
    courses = [folder / f"course-{i}-of-{processes}" for i in range(processes)]
    launch = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel = {"argv": launch, "display_name": "Python 3", "language": "python"}
    for i, course in enumerate(courses):
        write_notebook(course / "source/hw/hw.ipynb", {name: known_answers(name)[0][0] for name in QUESTIONS})
        (course / "kernels/python3").mkdir(parents=True)
        (course / "kernels/python3/kernel.json").write_text(json.dumps(kernel))
        for student in list(due)[i::processes]:
            (home := course / "submitted" / student / "hw").mkdir(parents=True)
            shutil.copy(folder / "submissions" / f"{student}.ipynb", home / "hw.ipynb")
    run(["nbgrader", "generate_assignment", "hw"], courses)
    measured = run(["nbgrader", "autograde", "hw"], courses)
    given: Points = {}
    for course in courses:
        with importlib.import_module("nbgrader.api").Gradebook(f"sqlite:///{course}/gradebook.db") as book:
            for graded in book.notebook_submissions("hw", "hw"):
                given[graded.student.id] = {grade.name: grade.score for grade in graded.grades}
    compare("nbgrader", given, due)
    return measured


ENTRANTS = {
    "jaxbook": partial(by_jaxbook, isolation="off"),
    "jaxbook-isolated": partial(by_jaxbook, isolation="on"),
    "nbgrader": partial(by_nbgrader, processes=1),
    "two-nbgraders": partial(by_nbgrader, processes=2),
}


@click.group(help=__doc__)
def main() -> None:
    click.echo(f"JAX {importlib.metadata.version('jax')}, {os.cpu_count()} cores")
    for package in ("jaxbook", "chapters"):  # uv compiles only what it installs.
        compileall.compile_dir(ROOT / package, quiet=1)


@main.command()
@click.option("--submissions", type=click.IntRange(2, 5000), default=200, show_default=True)
@click.option("--entrant", "names", type=click.Choice(list(ENTRANTS)), multiple=True, help="Default: all.")
def speed(submissions: int, names: tuple[str, ...]) -> None:
    """Time each grader's whole command on one class, and give the ratio to the first."""
    seconds = dict.fromkeys(names or ENTRANTS, 0.0)
    if any("nbgrader" in name for name in seconds):
        if not importlib.util.find_spec("nbgrader"):
            raise click.ClickException(f"nbgrader is not installed. Run:\n{__doc__.splitlines()[-1]}")
        click.echo(f"nbgrader {importlib.metadata.version('nbgrader')}")
    click.echo(f"\nGrading {submissions:,} different submissions of {len(QUESTIONS)} questions")
    with tempfile.TemporaryDirectory() as folder:
        due = write_class(Path(folder), QUESTIONS, submissions, distinct=True)
        for name in seconds:
            seconds[name] = taken = ENTRANTS[name](Path(folder), due)[0]
            ratio = taken / next(iter(seconds.values()))
            click.echo(f"  {name:20}{taken:8.1f} s{taken / submissions:8.2f} s each{ratio:9.2f}×")


@main.command()
@click.option("--submissions", "sizes", type=click.IntRange(1), multiple=True, default=(200, 2000))
def memory(sizes: tuple[int, ...]) -> None:
    """Find the peak resident memory of the grader's own process, on 200 and 2,000 submissions."""
    if sys.platform != "linux":
        raise click.ClickException("This job reads /proc, so it needs Linux.")
    click.echo("\nPeak resident memory of `jaxbook grade`, without its children")
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            due = write_class(Path(folder), ["nesting_depth"], size, distinct=False)
            seconds, peak = by_jaxbook(Path(folder), due, "off", watch=True)
        click.echo(f"  {size:6,} submissions{peak:8.1f} MB{seconds:8.1f} s")


if __name__ == "__main__":
    main()
